import Foundation
import PhaseloopBase
import Testing

struct FlashTests {
  /// What is said of a strobe in `frame`, a box of the picture.
  private func warning(
    period: Double, frame: String = "[0, 0, 1, 1]", color: String = "white",
    over background: String = "black",
    options: String = "--duration 3"
  ) throws -> String {
    let box = try Sandbox()
    try box.write(
      "a.json",
      """
      {"background": "\(background)", "layers": [{"shape": "formula", "y": "1", "frame": \(frame), "lineWidth": 0,
        "fill": "under", "fillAlpha": 1, "color": "\(color)", "alpha": "step(0.5, saw(\(period), 0.01))"}]}
      """)
    return try box.run("phaseloop render a.json --size 320x180 \(options) -o - >/dev/null").errors
  }

  @Test("three flashes a second pass, and four are reported once")
  func rate() throws {
    #expect(try warning(period: 1.0 / 3) == "")
    #expect(try warning(period: 0.25).components(separatedBy: "WCAG").count == 2)
  }

  @Test("it takes a quarter of a ninth, wherever that ninth lies")
  func area() throws {
    #expect(try warning(period: 0.2, frame: "[0.6, 0.6, 0.133, 0.133]") == "")
    #expect(try warning(period: 0.2, frame: "[0.567, 0.567, 0.2, 0.2]").contains("WCAG"))
    #expect(try warning(period: 0.2, frame: "[0, 0.8, 0.2, 0.2]").contains("bottom left"))
  }

  @Test("a change under a tenth of full luminance, or among very light tones, is no flash unless it is red")
  func contrast() throws {
    #expect(try warning(period: 0.2, color: "#505050") == "")
    #expect(try warning(period: 0.2, color: "#606060").contains("WCAG"))
    #expect(try warning(period: 0.2, over: "#ebebeb") == "")
    #expect(try warning(period: 0.2, color: "#900000").contains("flashes red"))
  }

  @Test("broad bars that race past are flashes")
  func bars() throws {
    let box = try Sandbox()
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "formula", "y": "9*sin(2*x - phase)", "speed": 40, "fill": "under", "fillAlpha": 1}]}"#
    )
    #expect(
      try box.run("phaseloop render a.json --size 320x180 --duration 2 -o - >/dev/null").errors.contains(
        "WCAG"))
  }

  /// White stripes or squares, `degrees` wide, that trade places with black ones five times a second.
  private func warning(reversing pattern: String, degrees: Double) throws -> String {
    let box = try Sandbox()
    // At 600 pixels for 30°, a pixel is 0.05°.
    let side = Int(degrees * 20)
    try box.run(
      """
      /usr/bin/python3 -c 'from PIL import Image
      for flip in 0, 1:
          cell = lambda x, y: 255 * ((\(pattern)) + flip & 1)
          Image.frombytes("L", (600, 600), bytes(cell(k % 600 // \(side), k // 600 // \(side)) for k in range(360000))).save(f"{flip}.png")'
      """)
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "image", "file": "0.png"}, {"shape": "image", "file": "1.png", "alpha": "step(0.5, saw(0.2, 0.01))"}]}"#
    )
    return try box.run("phaseloop render a.json --size 600x600 --duration 1.2 --fps 20 -o - >/dev/null")
      .errors
  }

  @Test("a pattern that reverses is a flash, unless it is finer than 0.1°", arguments: ["x", "y", "x + y"])
  func patterns(pattern: String) throws {
    for degrees in [0.2, 0.5, 1] {
      #expect(try warning(reversing: pattern, degrees: degrees).contains("WCAG"), "\(degrees)")
    }
    #expect(try warning(reversing: pattern, degrees: 0.05) == "")
  }

  /// Each pair differs by under 0.1 in luminance. In CIE 1976, they lie 0.26, 0.46, 0, 0.09 and 0.41 apart.
  @Test(
    "a red flash goes far across the colour diagram, to or from a saturated red",
    arguments: [
      ("#ff0000", "#7f7f7f", true), ("#900000", "#0000ff", true), ("#ff0000", "#d00000", false),
      ("#ff0000", "#e06000", false), ("#006000", "#0000ff", false),
    ])
  func redness(first: String, second: String, isFlash: Bool) throws {
    #expect(try warning(period: 0.2, color: first, over: second).contains("flashes red") == isFlash)
  }

  @Test("a loop is judged across its join")
  func join() throws {
    #expect(try warning(period: 0.25, options: "--duration 0.5") == "")
    #expect(try warning(period: 0.25, options: "--duration 0.5 --loop").contains("join"))
  }
}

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

  @Test("a loop is judged across its join")
  func join() throws {
    #expect(try warning(period: 0.25, options: "--duration 0.5") == "")
    #expect(try warning(period: 0.25, options: "--duration 0.5 --loop").contains("join"))
  }
}

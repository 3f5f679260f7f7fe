import Foundation
import PhaseloopBase
import Testing

/// Flashes in exports and in the window. `LimiterTests` has the limiter itself.
struct FlashTests {
  /// A strobe in `frame`, a box of the picture, as a.json.
  private func strobe(
    period: Double = 0.2, frame: String = "[0, 0, 1, 1]", color: String = "white",
    over background: String = "black",
    when: String = "1"
  ) throws -> Sandbox {
    let box = try Sandbox()
    try box.write(
      "a.json",
      """
      {"background": "\(background)", "layers": [{"shape": "formula", "y": "1", "frame": \(frame), "lineWidth": 0,
        "fill": "under", "fillAlpha": 1, "color": "\(color)", "alpha": "\(when)*step(0.5, saw(\(period), 0.01))"}]}
      """)
    return box
  }

  /// What is said of one. An export must calm just those that it would otherwise warn of.
  private func warning(
    period: Double, frame: String = "[0, 0, 1, 1]", color: String = "white",
    over background: String = "black",
    options: String = "--duration 3"
  ) throws -> String {
    let box = try strobe(period: period, frame: frame, color: color, over: background)
    let calmed = try box.run("phaseloop render a.json --size 320x180 \(options) -o - | cksum")
    let allowed = try box.run(
      "phaseloop render a.json --size 320x180 \(options) --allow-flashes -o - | cksum")
    #expect((calmed.output == allowed.output) == allowed.errors.isEmpty)
    #expect(calmed.errors.contains("--allow-flashes") == allowed.errors.contains("warning"))
    #expect(calmed.errors.contains("WCAG") == allowed.errors.contains("WCAG"))
    return calmed.errors
  }

  @Test("three flashes a second pass, and four are reported once")
  func rate() throws {
    #expect(try warning(period: 1.0 / 3) == "")
    #expect(try warning(period: 0.25).components(separatedBy: "WCAG").count == 2)
  }

  /// The square is 69 pixels wide, so these are 16% and 27% of it.
  @Test("it takes a quarter of a square of 10°, wherever that lies")
  func area() throws {
    #expect(try warning(period: 0.2, frame: "[0.6, 0.6, 0.0875, 0.1556]") == "")
    #expect(try warning(period: 0.2, frame: "[0.567, 0.567, 0.1125, 0.2]").contains("WCAG"))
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

  @Test(
    "a calmed loop is safe however often it repeats",
    arguments: [
      (0.1, "1", 0.1), (0.25, "1", 0.5), (0.2, "1", 4), (0.2, "(abs(t - 2) > 1.45)", 4),
      (0.1, "(t > 3)", 5),
      (0.1, "(abs(t - 0.75) > 0.5)", 1.5),
    ], ["", "--transparent", "--renderer gpu"])
  func loops(loop: (period: Double, when: String, length: Double), options: String) throws {
    let box = try strobe(period: loop.period, when: loop.when)
    func worst(_ flag: String) throws -> Double {
      let lap = try box.frames(
        "a.json --loop --duration \(loop.length) --fps 30 \(options) \(flag)", width: 32, height: 18)
      return PlainFlashCount(Array(repeatElement(lap, count: Int(2 + 2 / loop.length)).joined()), rate: 30)
        .worst
    }
    #expect(try worst("--allow-flashes") > 0.25)
    #expect(try worst("") == 0)
  }

  @Test("a loop that strobes throughout shows no join")
  func seam() throws {
    let levels = try strobe().frames("a.json --loop --duration 4 --fps 30", width: 32, height: 18).map(
      \.meanLight)
    #expect(levels.allSatisfy { abs($0 - 188) < 12 })
    #expect(abs(levels[0] - levels[60]) <= 1)
  }

  @Test("what is calmed in a transparent picture is safe over white too", arguments: ["black", "white"])
  func transparent(color: String) throws {
    let frames = try strobe(color: color).frames(
      "a.json --transparent --duration 3 --fps 30", width: 32, height: 18)
    for ground in [0, 255] { #expect(PlainFlashCount(frames, rate: 30, over: ground).worst == 0) }
  }

  @Test(
    "the stream is calmed, unless flashes are allowed", arguments: ["", "--allow-flashes", "--transparent"])
  func stream(flag: String) throws {
    let box = try strobe()
    try box.run(
      "SDL_VIDEODRIVER=dummy \(try box.steadily()) phaseloop a.json \(flag) --stream - --size 32x18 --fps 30 --quit-after 3 >a.nut"
    )
    let frames = try box.decode("a.nut", width: 32, height: 18)
    #expect(frames.count > 60)
    #expect((PlainFlashCount(frames, rate: 30).worst > 0.25) == (flag == "--allow-flashes"))
  }

  @Test(
    "so is the window itself",
    arguments: ["--fullscreen --renderer cpu", "--fullscreen --renderer gpu", "--wallpaper"])
  func window(options: String) throws {
    let box = try strobe(period: 0.27)
    try box.startDesktop()
    let job = try box.start(
      [program, "a.json", "--no-hud"] + options.split(separator: " ").map(String.init),
      adding: ["LD_PRELOAD": try box.library("steady-clock")])
    defer { job.process.send(SIGTERM) }
    try waitUntil("it is a steady grey") { (150...220).contains(try box.screenshot().meanLight) }
  }

  @Test(
    "a GIF repeats, so it is safe across its join though it is no loop", arguments: [(0.2, 0.4), (0.1, 0.2)])
  func gif(period: Double, length: Double) throws {
    let box = try strobe(period: period)
    func export(_ flag: String) throws -> (worst: Double, errors: String) {
      let outcome = try box.run(
        "phaseloop render a.json --size 32x18 --duration \(length) \(flag) --force -o a.gif")
      let lap = try box.decode("a.gif", width: 32, height: 18)
      return (PlainFlashCount(Array(repeatElement(lap, count: 10).joined()), rate: 50).worst, outcome.errors)
    }
    let allowed = try export("--allow-flashes")
    #expect(allowed.worst > 0.25 && allowed.errors.contains("seizures"))
    #expect(try export("").worst == 0)
  }
}

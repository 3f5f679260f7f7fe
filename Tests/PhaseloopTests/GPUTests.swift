import Foundation
import PhaseloopBuiltIn
import PhaseloopLive
import Testing

/// The GPU renderer beside the processor's, on Mesa's software driver.
struct GPUTests {
  private static let dialects: [String] = ["3.3", "es"]
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    box.environment["LIBGL_ALWAYS_SOFTWARE"] = "1"
    box.environment["MESA_DEBUG"] = "1"
  }

  /// Every frame must agree within a mean of 1.5 levels, and in 99.9% of its values within 24.
  private func compare(
    _ arguments: String, width: Int = 320, height: Int = 180, names: [String] = [],
    in dialects: [String] = dialects
  ) throws {
    let reference = try box.frames(arguments, width: width, height: height)
    try #require(reference.contains { $0.ink > 10 })
    let isTransparent = arguments.contains("--transparent")
    // The colour of what is almost clear is not seen.
    func seen(_ picture: Picture, _ index: Int) -> Int {
      isTransparent && index % 4 < 3
        ? Int(picture.bytes[index]) * Int(picture.bytes[index | 3]) / 255 : Int(picture.bytes[index])
    }
    for dialect in dialects {
      let outcome = try box.run(
        "PHASELOOP_GL=\(dialect) phaseloop render \(arguments) --renderer gpu --size \(width)x\(height) -o -")
      let frames = Picture.split(outcome.bytes, width: width, height: height)
      #expect(frames.count == reference.count && !outcome.errors.contains("Mesa"), "\(outcome.errors)")
      for (number, (ours, theirs)) in zip(frames, reference).enumerated() {
        let gaps = ours.bytes.indices.filter { isTransparent || $0 % 4 < 3 }.map {
          abs(seen(ours, $0) - seen(theirs, $0))
        }
        let (mean, far) = (Double(gaps.reduce(0, +)) / Double(gaps.count), gaps.count { $0 > 24 })
        #expect(
          mean <= 1.5 && far <= gaps.count / 1000,
          "\(names.dropFirst(number).first ?? "frame \(number)") in \(dialect): \(mean), \(far)")
      }
    }
  }

  @Test("every built-in scene is drawn alike", arguments: 0..<4)
  func scenesAtLength(part: Int) throws {
    let names = BuiltIn.sceneNames.enumerated().filter { $0.offset % 4 == part }.map(\.element)
    let entries = names.map { #"{"play": "\#($0)", "seconds": 0.5}"# }.joined(separator: ",")
    try box.write("a.json", #"{"transition": "cut", "playlist": [\#(entries)]}"#)
    try compare("a.json --at 0.4 --fps 2 --duration \(Double(names.count) / 2)", names: names)
  }

  @Test("so is every transition", arguments: ["dissolve", "zoom", "morph"])
  func transitionsAtLength(name: String) throws {
    try box.write(
      "a.json",
      #"{"transition": "\#(name)", "fade": 1, "playlist": [{"play": "canyon", "seconds": 1}, {"play": "smoke", "seconds": 1}]}"#
    )
    try compare("a.json --at 1.1 --fps 4 --duration 1")
  }

  @Test(
    "so is every fixture",
    arguments: ["v1-scene.json", "v1-own-names.json", "v1-playlist.json", "v1.take", "v2.take", "v3.take"])
  func fixtures(name: String) throws {
    try compare("'\(repository)/Tests/Fixtures/\(name)' --fps 2 --duration 2")
  }

  @Test(
    "so are large and odd sizes, alpha, an overlay and a shutter",
    arguments: [
      ("bloom --at 1", 1920, 1080), ("fire", 333, 601), ("nebula", 96, 54), ("siri --transparent", 320, 180),
      ("canyon --transparent", 320, 180),
      ("podcast --overlay siri --shutter 0.5", 320, 180),
    ])
  func variations(arguments: String, width: Int, height: Int) throws {
    try compare(arguments + " --fps 8 --duration 0.25", width: width, height: height)
  }

  @Test(
    "so is every blend, and faint light that adds up",
    arguments: ["normal", "add", "screen", "overlay", "multiply"])
  func blends(name: String) throws {
    let wave =
      #""shape": "formula", "y": "0.6*sin(x + i)", "lineWidth": 120, "blend": "\#(name)", "color": "orange""#
    try box.write(
      "a.json", #"{"background": "teal", "layers": [{\#(wave), "copies": 3, "alpha": 0.6, "fill": "under"}]}"#
    )
    try compare("a.json --fps 1 --duration 1")
    guard name != "overlay" else { return }
    try compare("a.json --fps 1 --duration 1 --set copies=500 --set alpha=0.001 --set y=0 --set steps=2")
  }

  @Test(
    "so are a line of no length that fades, a hairline that tapers, a huge dot and a wide bend",
    arguments: [
      #""x": "0*u", "y": "0*u", "steps": 6, "fade": 0.45, "lineWidth": 300"#,
      #""y": "i/n - 0.5", "copies": 20, "steps": 2, "range": [0, 1], "lineWidth": "12*x""#,
      #""y": "0*x", "dots": true, "steps": 3, "lineWidth": 5000, "alpha": 0.4"#,
      #""y": "0.5*sin(3*x)", "lineWidth": 200, "colorBy": "x""#,
    ])
  func corners(keys: String) throws {
    try box.write(
      "a.json", #"{"layers": [{"shape": "formula", "color": ["orange", "teal", "white"], \#(keys)}]}"#)
    try compare("a.json --fps 1 --duration 1", in: ["es"])
  }

  @Test("so are the hits, and a GPU that has only half floats")
  func hits() throws {
    var options = LiveOptions()
    options.startsInJam = true
    let rig = try Rig("smoke", options: options)
    try rig.record()
    for button in ["a", "b", "x", "y"] { rig.press(button, for: 0.5) }
    let take = rig.box.path("live.take")
    _ = try rig.take()
    try compare("\(take) --fps 4")
    box.environment["MESA_EXTENSION_OVERRIDE"] = "-GL_EXT_texture_norm16"
    try compare("bloom --fps 1 --duration 1", in: ["es"])
  }

  @Test("where there is no driver, gpu fails clearly, and auto needs none")
  func noDriver() throws {
    box.environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = "/nonexistent"
    let outcome = try box.attempt("phaseloop render sine --renderer gpu -o a.png")
    #expect(
      outcome.status == 1 && outcome.errors.contains("--renderer gpu: no driver") && box.files().isEmpty)
    try box.run("phaseloop render sine --renderer auto --size 16x16 -o a.png")
    #expect(try box.attempt("phaseloop render sine --renderer vulkan -o b.png").status == 2)
  }

  @Test(
    "the window shows what an export does, with its help, through fullscreen and back", arguments: dialects)
  func window(dialect: String) throws {
    try box.startDesktop()
    box.environment["PHASELOOP_GL"] = dialect
    try box.write(
      "a.json",
      #"{"glow": 0.5, "layers": [{"shape": "formula", "y": "0.4 + x/20", "fill": "under", "color": "orange"}]}"#
    )
    let still = try box.still("a.json", width: Sandbox.screen.width, height: Sandbox.screen.height)
    let job = try box.openWindow("a.json --renderer gpu --no-hud --size 300x200 --stats s.json")
    try box.run("xdotool key f")
    try waitUntil("it fills the screen") { try box.screenshot().meanDifference(from: still) < 1.5 }
    try box.run("xdotool key h")
    try waitUntil("the help shows") { try box.screenshot().meanDifference(from: still) > 5 }
    try box.run("xdotool key h f p")
    // While the window manager takes it out of fullscreen, a key can be lost, or lose its Ctrl.
    try waitUntil("it has quit") {
      try box.run("xdotool key ctrl+q")
      return !job.process.isRunning
    }
    #expect(try !job.wait().errors.contains("Mesa"))
    #expect(try box.json("s.json")["renderer"] as? String == "gpu")
  }

  @Test(
    "auto goes back to the processor, and says so once",
    arguments: [("wrong", "wrongly"), ("lost", "reset"), ("silent", "reset"), ("slow", "slower")])
  func fallback(fault: String, words: String) throws {
    try box.startDesktop()
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "formula", "y": "0.4 + lfo(1)/1e4", "fill": "under", "color": "orange"}]}"#)
    let still = try box.still("a.json", width: Sandbox.screen.width, height: Sandbox.screen.height)
    box.environment.merge([
      "PHASELOOP_GL": "3.3", "GPU_FAULT": fault, "LD_PRELOAD": try box.library("faulty-gpu"),
    ]) { $1 }
    // Under EGL, SDL's own context would know nothing of resets.
    if fault == "silent" { box.environment["SDL_VIDEO_X11_FORCE_EGL"] = "1" }
    let job = try box.openWindow("a.json --fullscreen --no-hud --stats s.json")
    box.environment["LD_PRELOAD"] = nil
    try waitUntil("it says so") { job.errors.contains(words) }
    try waitUntil("it shows") { try box.screenshot().meanDifference(from: still) < 0.1 }
    job.process.send(SIGTERM)
    #expect(try job.wait().errors.components(separatedBy: "the processor draws").count == 2)
    #expect(try box.json("s.json")["renderer"] as? String == "cpu")
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopStorage
import Testing

struct ShutterTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func light(_ code: Double) -> Double {
    code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4)
  }

  @Test(
    "a moving bar becomes an even streak, as long as the shutter is open, with the same light",
    arguments: [0.25, 0.5, 1])
  func streak(shutter: Double) throws {
    // It is 6 pixels wide, and moves 216 in a frame.
    try box.write(
      "a.json", #"{"layers": [{"shape": "formula", "x": "0.8*t - 0.5", "y": "cos(u)", "lineWidth": 12}]}"#)
    let picture = try box.still("a.json --shutter \(shutter)", width: 540, height: 540)
    let row = (0..<540).map { light(picture.green($0, 270)) }
    let length = 216 * shutter
    #expect(row[140..<130 + Int(length)].allSatisfy { abs($0 * length / 6 - 1) < 0.2 })
    #expect(row[..<131].allSatisfy { $0 == 0 } && row[(139 + Int(length))...].allSatisfy { $0 == 0 })
    #expect(abs(row.reduce(0, +) / 6 - 1) < 0.08)
  }

  @Test("what stands still is left exactly as it is", arguments: ["", "--transparent"])
  func still(option: String) throws {
    try box.write(
      "a.json",
      #"{"glow": 0.5, "layers": [{"shape": "siri", "speed": 0, "lineWidth": 9, "color": "orange"}]}"#)
    #expect(
      try box.frames("a.json --duration 0.05 --shutter 1 \(option)")
        == box.frames("a.json --duration 0.05 \(option)"))
  }

  @Test("a transparent streak keeps its colour, and shares out its alpha")
  func transparent() throws {
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "formula", "x": "0.8*t - 0.5", "y": "cos(u)", "lineWidth": 108, "color": "orange"}]}"#
    )
    let pixel = try box.still("a.json --shutter 1 --transparent", width: 540, height: 540)[240, 270]
    #expect(zip(pixel, [255, 165, 0, 64]).allSatisfy { abs($0 - $1) <= 6 }, "\(pixel)")
  }

  @Test("a blurred loop closes")
  func loop() throws {
    var job = RenderJob(PlaybackInput(try Library().open("siri")), size: PixelSize(width: 160, height: 90))
    job.isLoop = true
    job.frameCount = 70
    job.shutter = 0.5
    let frames = try pictures(job, [0, 69, 70])
    #expect(frames[2].meanDifference(from: frames[0]) < 0.001 && frames[1] != frames[0])
  }

  @Test("a scene's own loop length is used by --loop alone")
  func loopLength() throws {
    try box.write("a.json", #"{"loop": 3, "layers": [{"shape": "siri"}]}"#)
    let counts = try ["--loop", "", "--loop --duration 2", "--loop --set loop=4"].map {
      try box.frames("a.json --fps 2 \($0)").count
    }
    #expect(counts == [6, 20, 4, 8])
  }

  @Test("a shutter that cannot be is refused", arguments: ["180 -o a.png", "-1 -o a.png", "0.5 -o a.svg"])
  func refusals(arguments: String) throws {
    let outcome = try box.attempt("phaseloop render siri --shutter \(arguments)")
    #expect(outcome.status == 2 && outcome.errors.contains("--shutter"))
  }
}

import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopExport
import PhaseloopStorage
import Testing

/// How the end of a render meets its start.
struct Join {
  /// Between the frame after the last, which is really simulated, and the first.
  let mismatch: Double
  /// The step from the last frame to the first, over the larger of the steps beside it. A beat that falls
  /// on the join is no seam, so a larger step is held against the largest one inside the loop.
  let stepRatio: Double
  /// Smoke keeps its rounding errors for as long as it flows, so its promise is another: no pixel is off by two levels.
  private let meetsStart: Bool

  init(
    _ input: String, seconds: Double, rate: FrameRate = FrameRate(60), start: Double = 0,
    sound: String? = nil, isLoop: Bool = true
  ) throws {
    var source = PlaybackInput(try Library().open(input))
    if let sound { source.openSound = { try SoundFile(path: sound, from: $0) } }
    var job = RenderJob(source, size: PixelSize(width: 320, height: 180))
    job.rate = rate
    job.start = start
    job.isLoop = isLoop
    job.frameCount = Int((seconds * rate.perSecond).rounded())
    let frames: [Picture] = try pictures(job, [0, 1, job.frameCount - 2, job.frameCount - 1, job.frameCount])
    mismatch = frames[4].meanDifference(from: frames[0])
    let flows = source.timeline.entries.contains { $0.scene.json.compact.contains(#""flow":"#) }
    // The allowance is for rounding: one level in one pixel of a thousand.
    meetsStart = mismatch < 0.001 || (flows && frames[4].largestDifference(from: frames[0]) <= 1)
    let step = frames[3].meanDifference(from: frames[0])
    var usual = max(frames[0].meanDifference(from: frames[1]), frames[2].meanDifference(from: frames[3]))
    if isLoop, step > 1.3 * usual {
      let inside = try pictures(job, Array(0..<job.frameCount))
      usual = zip(inside, inside.dropFirst()).map { $0.meanDifference(from: $1) }.max() ?? 0
    }
    stepRatio = step / usual
  }

  var isSeamless: Bool { meetsStart && stepRatio > 0 && stepRatio <= 1.3 }
}

struct LoopTests {
  @Test("every built-in scene closes with --loop, and not without", arguments: BuiltIn.sceneNames)
  func scenesAtLength(name: String) throws {
    #expect(try Join(name, seconds: 7.3).isSeamless)
    #expect(try Join(name, seconds: 3.1, rate: FrameRate(30000, per: 1001), start: 1.5).isSeamless)
    #expect(try !Join(name, seconds: 7.3, isLoop: false).isSeamless)
    #expect(
      try !Sandbox().run("phaseloop render \(name) --loop --size 64x36 -o first.png").errors.contains(
        "cross-fade"))
  }

  @Test("so does the whole demo")
  func demoAtLength() throws { try timelines(input: "demo") }

  @Test(
    "playlists and takes close with --loop, and not without",
    arguments: [repository + "/Tests/Fixtures/v1.take", repository + "/Tests/Fixtures/v1-playlist.json"])
  func timelines(input: String) throws {
    let length: Double = try #require(try Library().open(input).length)
    for seconds in [length, length * 0.3] {
      #expect(try Join(input, seconds: seconds).isSeamless)
      #expect(try !Join(input, seconds: seconds, isLoop: false).isSeamless)
    }
  }

  @Test("a loop closes when the scene changes while the controls are easing home")
  func changeWhileHoming() throws {
    #expect(try Join(repository + "/Tests/Fixtures/v1-playlist.json", seconds: 2.2, start: 4.3).isSeamless)
  }

  @Test("a formula in plain t is cross-faded, with a note")
  func plainTime() throws {
    let box = try Sandbox()
    let path: String = try box.write(
      "drift.json", #"{"trails": 0.3, "layers": [{"shape": "siri", "lineWidth": 9, "frequency": "1 + t/4"}]}"#
    )
    #expect(try Join(path, seconds: 4).isSeamless)
    #expect(try box.run("phaseloop render drift.json --loop -o a.png").errors.contains("cross-fade"))
  }

  private static let snaps: [(String, String)] = [
    (#""shape": "siri", "speed": 9"#, "speed 9 becomes \((14 * tau / 10).brief())"),
    (#""shape": "siri", "speed": -0.01"#, "becomes -\((tau / 10).brief())"),
    (
      #""shape": "roulette", "innerRadius": 143, "outerRadius": 97, "speed": 0.1"#,
      "becomes \((15 * tau / 97 / 10).brief())"
    ),
    (#""shape": "tapered", "amplitude": "lfo(3)""#, "period 3 s becomes 3.333 s"),
    (#""shape": "tapered", "amplitude": "noise(10)""#, "period 10 s becomes 5 s"),
    (#""shape": "tapered", "amplitude": "pulse(3)""#, "pulse(3) comes every 2 beats"),
    (#""shape": "tapered", "amplitude": "noise(30, 0, 0)""#, "noise with period 30 s run"),
    (#""shape": "tapered", "amplitude": "lfo(3 + i)""#, "rounded to fit"),
  ]

  @Test("speeds and periods snap to the nearest that close, but never to a stop", arguments: snaps)
  func snapping(layer: String, note: String) throws {
    let box = try Sandbox()
    try box.write("a.json", "{\"layers\": [{\(layer)}]}")
    #expect(try box.run("phaseloop render a.json --loop --size 64x36 -o a.png").errors.contains(note))
  }

  @Test("four bars at 120 beats a minute are eight seconds")
  func bars() throws { #expect(try Sandbox().frames("siri --loop --bpm 120 --bars 4 --fps 10").count == 80) }

  @Test("it says nothing of a tempo or a speed that the scene does not use")
  func unused() throws {
    let box = try Sandbox()
    try box.write("a.json", #"{"layers": [{"shape": "formula", "y": "x/9", "speed": 2}]}"#)
    #expect(try box.run("phaseloop render a.json --loop --duration 3.3 --size 16x16 -o a.png").errors == "")
  }

}

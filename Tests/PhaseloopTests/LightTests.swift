import PhaseloopBase
import PhaseloopBuiltIn
import Testing

struct LightTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test("a trail fades in a straight line to exactly nothing")
  func fading() throws {
    try box.write(
      "flash.json",
      ##"{"trails": 0.5, "background": "#102030", "layers": [{"shape": "formula", "y": "0", "lineWidth": 100, "alpha": "step(t, 0.001)"}]}"##
    )
    let frames: [Picture] = try box.frames("flash.json --duration 1")
    for frame in 0..<30 { #expect(abs(frames[frame][80, 45][1] - max(32, 255 - frame * 255 / 30)) <= 1) }
    #expect(frames[31] == (try box.still("flash.json --set alpha=0")))
  }

  @Test("a still shows the trails that it would have had")
  func runIn() throws {
    let still: Picture = try box.still("comets --at 3")
    #expect(try box.frames("comets --duration 3.1")[180] == still)
    #expect(still.ink > (try box.still("comets --at 3 --set trails=0").ink) * 1.05)
  }

  @Test("glow falls away smoothly, and alike at every size")
  func glow() throws {
    try box.write(
      "beam.json",
      ##"{"glow": 0.8, "layers": [{"shape": "formula", "y": "0", "lineWidth": 8, "color": "#00c000"}]}"##)
    let profiles: [[Double]] = try [1, 2, 4].map { (zoom: Int) in
      let picture: Picture = try box.still("beam.json", width: 960 * zoom, height: 540 * zoom)
      return (1..<9).map { (band: Int) in
        (0..<64 * zoom).reduce(0) {
          $0 + picture.green(480 * zoom + $1 % 8, (270 + 8 * band) * zoom + $1 / 8)
        } * 255 / Double(64 * zoom)
      }
    }
    #expect(profiles[1][0] > 15)
    #expect(profiles[1] == profiles[1].sorted(by: >))
    for profile in profiles { #expect(zip(profile, profiles[1]).allSatisfy { abs($0 - $1) < 2.5 }) }
  }

  @Test("a fill that leaves the picture sheds no light from beyond its edge")
  func fillAtTheEdge() throws {
    try box.write(
      "a.json",
      #"{"glow": 1, "layers": [{"shape": "formula", "y": "-0.9", "fill": "under", "fillAlpha": 1, "frame": [0, 0, 1.1, 0.1]}]}"#
    )
    #expect(try box.still("a.json", width: 200, height: 200)[199, 58] == [0, 0, 0, 255])
  }

  @Test("transparent light laid over black is the opaque picture")
  func transparentLight() throws {
    let clear: Picture = try box.still("comets --at 2 --transparent")
    let opaque: Picture = try box.still("comets --at 2 --set background=black")
    let laid: [UInt8] = clear.bytes.indices.map {
      $0 % 4 == 3 ? 255 : UInt8((Int(clear.bytes[$0]) * Int(clear.bytes[$0 | 3]) + 127) / 255)
    }
    #expect(clear[0, 0][3] == 0)
    #expect(Picture(bytes: laid, width: 160, height: 90).largestDifference(from: opaque) <= 2)
  }

  /// A flash is a rise and a fall of a tenth of full luminance, over a ninth of the screen.
  private func mostFlashesInASecond(_ frames: [Picture]) -> Int {
    let linear: [Double] = (0..<256).map { pow(Double($0) / 255, 2.2) }
    return (0..<9).map { (region: Int) in
      let levels: [Double] = frames.map { (frame: Picture) in
        (0..<32 * 18).reduce(0) { (sum: Double, index: Int) in
          let start: Int = ((region / 3 * 18 + index / 32) * 96 + region % 3 * 32 + index % 32) * 4
          return sum + 0.21 * linear[Int(frame.bytes[start])] + 0.72 * linear[Int(frame.bytes[start + 1])]
            + 0.07 * linear[Int(frame.bytes[start + 2])]
        } / (32 * 18)
      }
      var turns: [Int] = []
      var extreme: Double = levels[0]
      var direction: Double = 0
      for (frame, level) in levels.enumerated() {
        if (level - extreme) * direction > 0 { extreme = level }
        if abs(level - extreme) >= 0.1 {
          (turns, extreme, direction) = (turns + [frame], level, level - extreme)
        }
      }
      return (turns.map { (first: Int) in turns.count { (first..<first + 30).contains($0) } }.max() ?? 0) / 2
    }.max() ?? 0
  }

  @Test(
    "no built-in scene or transition flashes more than three times a second",
    arguments: BuiltIn.sceneNames + ["demo"])
  func flashes(name: String) throws {
    #expect(mostFlashesInASecond(try box.frames("\(name) --fps 30", width: 96, height: 54)) <= 3)
  }

  @Test("the flash count does catch a strobe")
  func strobe() throws {
    #expect(
      mostFlashesInASecond(
        try box.frames("tide --fps 30 --duration 2 --set 'alpha=step(0, lfo(0.2))'", width: 96, height: 54))
        > 3)
  }
}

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
    #expect(try box.still("flash.json --set alpha=0") == frames[31])
  }

  @Test("a still shows the trails that it would have had")
  func runIn() throws {
    let still: Picture = try box.still("comets --at 3")
    #expect(try box.frames("comets --duration 3.1")[180] == still)
    #expect(try box.still("comets --at 3 --set trails=0").ink * 1.05 < still.ink)
  }

  @Test("glow falls away smoothly, and alike at every size")
  func glow() throws {
    try box.write(
      "beam.json",
      ##"{"glow": 0.8, "layers": [{"shape": "formula", "y": "0", "lineWidth": 8, "color": "#00c000"}]}"##)
    let profiles: [[Double]] = try [1, 2, 4].map { (zoom: Int) in
      let picture: Picture = try box.still("beam.json", width: 960 * zoom, height: 540 * zoom)
      return (1..<9).map { (band: Int) in
        let top: Int = (270 + 8 * band) * zoom
        var sum: Double = 0
        for index in 0..<64 * zoom { sum += picture.green(480 * zoom + index % 8, top + index / 8) }
        return sum * 255 / Double(64 * zoom)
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

  @Test("no built-in scene or transition flashes", arguments: BuiltIn.sceneNames + ["demo --bpm 174 --at 9"])
  func flashesAtLength(input: String) throws {
    #expect(
      try box.run("phaseloop render \(input) --duration 5 --fps 30 --size 160x90 -o - >/dev/null").errors
        == "")
  }

  @Test(
    "an export may start where there are no trails, and have some later",
    arguments: ["--at 1", "--at 1 --loop"])
  func noTrailsYet(options: String) throws {
    try box.write("a.json", #"{"trails": "step(5, t)", "layers": [{"shape": "siri"}]}"#)
    #expect(try box.still("a.json \(options)") == box.still("a.json \(options) --set trails=0"))
  }
}

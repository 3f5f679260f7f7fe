import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import Testing

struct FlowTests {
  /// A small ring in the middle, which is there for the first tenth of a second only.
  private static let puff: String =
    #"{"shape": "formula", "r": "0.04", "lineWidth": 40, "smoke": 20, "alpha": "step(t, 0.1)*step(0, t)"}"#

  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func write(x: String = "0", y: String = "0", _ keys: String = "", layer: String = puff) throws {
    try box.write(
      "a.json", #"{"trails": 2, "flow": {"x": "\#(x)", "y": "\#(y)"}, \#(keys) "layers": [\#(layer)]}"#)
  }

  /// In the units of a formula curve.
  private func middle(of picture: Picture) -> SIMD2<Double> {
    var sum = SIMD2<Double>.zero
    for y in 0..<picture.height {
      for x in 0..<picture.width { sum += SIMD2(Double(x) + 0.5, Double(y) + 0.5) * picture.green(x, y) }
    }
    let size = SIMD2(Double(picture.width), Double(picture.height))
    return (sum / picture.ink - size / 2) * SIMD2(2, -2) / size.min()
  }

  @Test(
    "smoke moves at the field's velocity, at any size and shape",
    arguments: [[320, 180], [180, 320], [900, 900]])
  func velocity(size: [Int]) throws {
    try write(x: "0.5", y: "0.25")
    let moved = middle(of: try box.still("a.json --at 1.05", width: size[0], height: size[1]))
    #expect(abs(moved.x - 0.5) < 0.02 && abs(moved.y - 0.25) < 0.02, "\(moved)")
  }

  @Test("a field reads the place, dials and lets")
  func turning() throws {
    try write(
      x: "-spin*y", y: "spin*x",
      #""dials": {"turns": {"value": 0.25, "range": [0, 1]}}, "let": {"spin": "tau*turns"},"#,
      layer: Self.puff.replacing(#""r": "0.04""#, with: #""x": "0.6 + 0.02*cos(u)", "y": "0.02*sin(u)""#))
    let moved = middle(of: try box.still("a.json --at 1.05"))
    #expect(abs(moved.x) < 0.04 && abs(moved.y - 0.6) < 0.04, "\(moved)")
  }

  @Test(
    "smoke and ink last as long as the trails, and are then exactly gone", arguments: ["black", "#f3e9d2"])
  func life(ground: String) throws {
    try write(x: "0.1*swirlX(4, x, y)", #""background": "\#(ground)","#)
    let frames = try box.frames("a.json --set color=#20c040 --duration 2.2 --fps 10")
    let empty = try box.still("a.json --set alpha=0")
    #expect(frames[15].largestDifference(from: empty) > 3)
    #expect(frames[21] == empty)
  }

  @Test("the picture is the same at any rate, and with --at")
  func rates() throws {
    let expected = try box.frames("smoke --duration 1.1 --fps 60")[60]
    for rate in [1, 24, 144] {
      #expect(try box.frames("smoke --duration 2 --fps \(rate)")[rate] == expected, "\(rate)")
    }
    #expect(try box.still("smoke --at 1").largestDifference(from: expected) <= 2)
    #expect(try box.still("smoke --set flow=none --set trails=0").ink * 2 < box.still("smoke").ink)
  }

  @Test("in a steady wind, it moves evenly at any rate", arguments: [50, 144], ["cpu", "gpu"])
  func evenly(rate: Int, renderer: String) throws {
    try write(x: "1")
    box.environment["LIBGL_ALWAYS_SOFTWARE"] = "1"
    let places = try box.frames(
      "a.json --at 0.3 --duration 0.2 --fps \(rate) --renderer \(renderer)", width: 480, height: 270
    ).map { middle(of: $0).x }
    let steps = zip(places, places.dropFirst()).map { ($1 - $0) * Double(rate) }
    #expect(steps.allSatisfy { abs($0 - 1) < 0.2 }, "\(steps)")
  }

  @Test("the window moves it on by the time that each frame has taken")
  func evenlyLive() {
    var clock = TrailClock(pacing: .live)
    _ = clock.step(to: 0)
    for frame in 1...30 {
      let position = Double(frame * Tick.rate) / 144
      for stamp in clock.stampsDue(before: position, trailReach: 1) {
        #expect(clock.step(to: clock.grid.position(of: stamp), isShown: false).smokeSteps == 0)
      }
      #expect(abs(clock.step(to: position).smokeSteps - 60 / 144) < 1e-6)
    }
  }

  @Test("a fast stroke leaves a ribbon, and not beads")
  func ribbon() throws {
    try write(
      layer: #"{"shape": "formula", "x": "6*t - 1.7", "y": "0.3*cos(u)", "lineWidth": 4, "smoke": 60}"#)
    let picture = try box.still("a.json --at 0.5", width: 960, height: 540)
    let row = (200..<700).map { picture.green($0, 270) }
    #expect(row.allSatisfy { $0 > 0.02 })
    #expect(zip(row, row.dropFirst(13)).allSatisfy { abs($0 - $1) < 0.15 * $0 + 0.005 })
  }

  @Test("nothing smears in from an edge")
  func edges() throws {
    try write(
      x: "1", layer: Self.puff.replacing(#""r": "0.04""#, with: #""x": "-aspect", "y": "cos(u)""#))
    let picture = try box.still("a.json --at 1")
    #expect((0..<25).allSatisfy { picture.green($0, 45) == 0 })
    #expect((35..<50).contains { picture.green($0, 45) > 0 })
  }

  @Test("a layer can stay out, and text goes in only when it is lit")
  func takingPart() throws {
    func smokes(_ layer: String) throws -> Bool {
      try write(y: "0.5", layer: layer)
      return try box.still("a.json") != box.still("a.json --set flow=none --set trails=0")
    }
    #expect(try smokes(#"{"shape": "siri"}"#))
    #expect(try !smokes(#"{"shape": "siri", "smoke": 0}"#))
    #expect(try smokes(#"{"shape": "text", "text": "Logo", "lit": true}"#))
    #expect(try !smokes(#"{"shape": "text", "text": "Logo"}"#))
  }

  @Test("multiply gives the product of the colours")
  func multiply() throws {
    try box.write(
      "a.json",
      ##"{"background": "#c08040", "layers": [{"shape": "formula", "y": "0", "lineWidth": 200, "color": "#80ff40", "blend": "multiply"}]}"##
    )
    let expected = [0xC0 * 0x80 / 255, 0x80, 0x40 * 0x40 / 255, 255]
    #expect(zip(try box.still("a.json")[80, 45], expected).allSatisfy { abs($0 - $1) <= 1 })
  }

  @Test("transparent smoke laid over black is the opaque picture")
  func transparent() throws {
    let clear = try box.still("smoke --at 2 --transparent")
    let laid = clear.bytes.indices.map {
      $0 % 4 == 3 ? 255 : UInt8((Int(clear.bytes[$0]) * Int(clear.bytes[$0 | 3]) + 127) / 255)
    }
    let opaque = try box.still("smoke --at 2 --set background=black")
    #expect(Picture(bytes: laid, width: 160, height: 90).largestDifference(from: opaque) <= 3)
  }

  @Test(
    "smoke stands still under the left trigger, outlives a resize, and drifts on in the next scene's field")
  func live() throws {
    try write(x: "0.5")
    try box.write(
      "b.json", #"{"trails": 2, "flow": {"y": "0.5"}, "layers": [{"shape": "siri", "alpha": 0}]}"#)
    let smoke = Smoke(for: PixelSize(width: 320, height: 180))
    func play(_ rig: Rig, _ seconds: Seconds, width: Int = 320) -> SIMD2<Double> {
      let size = PixelSize(width: width, height: 180)
      let rasterizer = Rasterizer(size: size, format: .rgba, smoke: smoke, pool: WorkerPool(threadCount: 1))
      let frame = FrameBuffer(size: size)
      for _ in 0..<Tick.count(in: seconds) / 2 {
        rig.run(2 * Tick.duration)
        rasterizer.stamp(drawList(rig.stage, width: width, height: 180))
      }
      rasterizer.draw(drawList(rig.stage, width: width, height: 180), into: frame)
      return middle(of: Picture(frame.pixels, size: size))
    }
    let rig = try Rig("a.json", in: box)
    _ = play(rig, 0.3)
    rig.axis("lefttrigger", 1)
    let held = play(rig, 1.5)
    #expect(abs(play(rig, 3).x - held.x) < 0.005)
    #expect(abs(play(rig, 0.1, width: 240).x - held.x) < 0.02)
    let moved = play(try Rig("b.json", in: box), 0.5) - held
    #expect(abs(moved.x) < 0.02 && abs(moved.y - 0.25) < 0.02, "\(moved)")
  }

  @Test("a swirl has no sources or sinks, moves, and closes in a loop")
  func swirl() throws {
    func read(_ formula: String) throws -> [Double] {
      let list = try drawList(layer: #""shape": "formula", "y": "0.5*(\#(formula))", "steps": 50"#)
      return list.vertices.map { (180 - Double($0.y)) / 90 }
    }
    let divergence =
      "(swirlX(4, x + 0.001, 0.3) - swirlX(4, x - 0.001, 0.3) + swirlY(4, x, 0.301) - swirlY(4, x, 0.299))/0.002"
    #expect(try read(divergence).allSatisfy { abs($0) < 0.01 })
    #expect(try read("swirlX(4, x, 0.3)").contains { abs($0) > 0.3 })
    let path = try box.write("a.json", #"{"layers": [{"shape": "formula", "y": "0.5*swirlY(4, x, 0.3)"}]}"#)
    #expect(try Join(path, seconds: 5).isSeamless && !Join(path, seconds: 5, isLoop: false).isSeamless)
    #expect(try !box.run("phaseloop render a.json --loop -o a.png").errors.contains("cross-fade"))
  }

  @Test(
    "a field with no value or a huge one leaves the layers as they are",
    arguments: ["0/0", "1e6", "1/0", "1e30*x*y"])
  func wildFields(formula: String) throws {
    try write(x: formula, y: formula, layer: #"{"shape": "formula", "y": "0", "lineWidth": 40}"#)
    let picture = try box.still("a.json")
    #expect(picture[80, 45] == [255, 255, 255, 255] && picture[20, 5] == [0, 0, 0, 255])
  }

  @Test("a mistake in a field is named")
  func mistakes() {
    func message(_ flow: String) -> String {
      refusal { try scene(#"{"flow": \#(flow), "layers": [{"shape": "siri"}]}"#) }
    }
    #expect(message(#"{"z": "1"}"#).contains("flow.z"))
    #expect(message(#"{"x": "i"}"#).contains("flow.x"))
  }
}

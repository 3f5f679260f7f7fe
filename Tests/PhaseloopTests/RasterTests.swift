import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import Testing

private func line(
  _ points: [SIMD2<Float>], width: Float, color: Color = .white, alpha: Float = 1, blend: Blend = .normal,
  over background: Color = .black
) -> DrawList {
  var list = DrawList(size: PixelSize(width: 333, height: 201))
  list.background = Gradient(top: background, bottom: background)
  list.vertices = points.map { Vertex(x: $0.x, y: $0.y) }
  list.items = [
    Item(
      .stroke(width: width), vertices: list.vertices.indices,
      paint: Paint(stops: list.addStops([color]), alpha: alpha, blend: blend))
  ]
  return list
}

struct RasterTests {
  @Test("each blend follows its formula", arguments: Blend.allCases)
  func blends(blend: Blend) {
    let source = Color(hex: 0xE07020)
    let under = Color(hex: 0x40C090)
    let pixel: [Int] = Picture(
      line([[0, 50], [300, 50]], width: 9, color: source, alpha: 0.6, blend: blend, over: under))[100, 50]
    for channel in 0..<3 {
      let s: Float = source.rgba[channel]
      let d: Float = under.rgba[channel]
      let mixed: Float =
        switch blend {
        case .normal: s
        case .add: s + d
        case .screen: s + d - s * d
        case .overlay: d < 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d)
        case .multiply: s * d
        }
      #expect(abs(Float(pixel[channel]) - min(1, d + (mixed - d) * 0.6) * 255) <= 1)
    }
  }

  @Test(
    "hundreds of faint items add up to what the maths says, stroked or filled",
    arguments: [(500, 0.001), (250, 0.002)], [Blend.add, .screen, .normal])
  func faintLight(copies: (count: Int, alpha: Double), blend: Blend) throws {
    let sum = blend == .add ? 0.5 : 1 - pow(1 - copies.alpha, Double(copies.count))
    for look in [#""lineWidth": 200"#, #""lineWidth": 0, "fill": "under", "fillAlpha": 1"#] {
      let keys = #""copies": \#(copies.count), "alpha": \#(copies.alpha), "blend": "\#(blend)", "#
      let picture = Picture(try drawList(layer: #""shape": "formula", "y": "0", "steps": 2, "# + keys + look))
      #expect(abs(picture.green(300, 200) - sum) * 255 < 1.5, "\(look)")
      #expect(picture.green(300, 100) == 0)
    }
  }

  @Test("what an opaque fill hides in whole tiles changes nothing, and the rest still shows")
  func hiding() throws {
    let hill =
      #"{"shape": "formula", "y": "sin(x)/2", "frame": [-0.1, 0, 1.2, 1.1], "fill": "under", "fillAlpha": 1, "color": "navy"}"#
    let sky = #"{"shape": "formula", "y": "0", "lineWidth": 4000, "color": "lime"}"#
    let layered = Picture(drawList(Stage(try scene("{\"layers\": [\(sky), \(hill)]}"))))
    let plain = Picture(drawList(Stage(try scene("{\"background\": \"lime\", \"layers\": [\(hill)]}"))))
    #expect(layered.largestDifference(from: plain) == 0)
  }

  @Test("a stroke is no more opaque where it crosses itself")
  func crossing() {
    #expect(
      Picture(line([[0, 0], [200, 200], [200, 0], [0, 200]], width: 8, alpha: 0.4))[100, 100] == [
        102, 102, 102, 255,
      ])
  }

  @Test("a line thinner than a pixel is fainter, not broken")
  func hairline() {
    let picture = Picture(line([[-5, 20], [400, 60]], width: 0.25))
    #expect(
      (0..<333).allSatisfy { (x: Int) in abs((0..<201).reduce(0) { $0 + picture.green(x, $1) } - 0.25) < 0.02
      })
  }

  @Test("random polylines, wide and far off screen, cover what their distance says", arguments: 0..<24)
  func distances(seed: Int) {
    var random = SeededRandom(seed, 0)
    let spread: Double = [60, 300, 5000][seed % 3]
    let points: [SIMD2<Double>] = (0..<5).map { _ in
      SIMD2(
        Double(Float(160 + random.next(in: -spread...spread))),
        Double(Float(100 + random.next(in: -spread...spread))))
    }
    let width: Double = [1, 5, 40, 150][seed % 4]
    let picture = Picture(line(points.map(SIMD2<Float>.init), width: Float(width)))
    var worst: Double = 0
    for index in 0..<333 * 201 {
      let distance: Double = (1..<5).reduce(.infinity) { (least: Double, end: Int) in
        let offset = SIMD2<Double>(Double(index % 333), Double(index / 333)) + 0.5 - points[end - 1]
        let delta: SIMD2<Double> = points[end] - points[end - 1]
        let away: SIMD2<Double> =
          offset - delta * ((offset * delta).sum() / (delta * delta).sum()).clamped(to: 0...1)
        return min(least, (away * away).sum().squareRoot())
      }
      worst = max(
        worst, abs(picture.green(index % 333, index / 333) - (width / 2 + 0.5 - distance).clamped(to: 0...1)))
    }
    #expect(worst < 0.02)
  }

  @Test(
    "random triangles, level-edged and far off screen, fill the area that samples find", arguments: 0..<18)
  func areas(seed: Int) {
    var random = SeededRandom(seed, 1)
    let spread: Double = [60, 200, 3000][seed % 3]
    var corners: [SIMD2<Float>] = (0..<3).map { _ in
      SIMD2(Float(100 + random.next(in: -spread...spread)), Float(70 + random.next(in: -spread...spread)))
    }
    if seed % 2 == 0 { (corners[0].y, corners[1].y) = seed < 9 ? (64, 64) : (70.3, 70.3) }
    var list = DrawList(size: PixelSize(width: 200, height: 140))
    list.vertices = corners.map { Vertex(x: $0.x, y: $0.y) }
    list.items = [Item(.fill, vertices: 0..<3, paint: Paint(stops: list.addStops([.white]), alpha: 1))]
    let picture = Picture(list)
    func isInside(_ point: SIMD2<Double>) -> Bool {
      let turns: Int = (0..<3).count { (side: Int) in
        let from = SIMD2<Double>(corners[side])
        let to = SIMD2<Double>(corners[(side + 1) % 3])
        return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x)
      }
      return turns % 3 == 0
    }
    var worst: Double = 0
    for index in 0..<200 * 140 {
      // A Fibonacci lattice of 144 points, no two in the same row or column.
      let hits: Int = (0..<144).count { (sample: Int) in
        isInside(
          SIMD2(Double(index % 200), Double(index / 200))
            + (SIMD2(Double(sample), Double(sample * 89 % 144)) + 0.5) / 144)
      }
      worst = max(worst, abs(picture.green(index % 200, index / 200) - Double(hits) / 144))
    }
    #expect(worst < 0.05)
  }

  @Test("a dark gradient is dithered, so that it rises evenly")
  func gradient() {
    var list = DrawList(size: PixelSize(width: 64, height: 512))
    list.background = Gradient(top: .black, bottom: Color(hex: 0x040404))
    let picture = Picture(list)
    for band in 0..<64 {
      let mean: Double = (0..<64).reduce(0) { $0 + picture.green($1 % 8, band * 8 + $1 / 8) } * 255 / 64
      #expect(abs(mean - 4 * (Double(band) + 0.5) / 64) < 0.06)
    }
  }

  @Test("so is a fill's gradient, down or across", arguments: [true, false])
  func fillGradient(isDown: Bool) {
    var list = DrawList(size: PixelSize(width: 512, height: 512))
    list.vertices = [(-9, -9), (600, -9), (600, 600), (-9, 600)].map { Vertex(x: $0, y: $1) }
    let paint = Paint(
      stops: list.addStops([.black, Color(hex: 0x040404)]),
      shading: isDown ? .down(from: 0, to: 512) : .across(from: 0, to: 512), alpha: 1)
    list.items = [Item(.fill, vertices: list.vertices.indices, paint: paint)]
    let picture = Picture(list)
    for band in 0..<64 {
      let mean: Double =
        (0..<64).reduce(0) { $0 + picture.green(band * 8 + $1 % 8, band * 8 + $1 / 8) } * 255 / 64
      #expect(abs(mean - 4 * (Double(band) + 0.5) / 64) < 0.06)
    }
  }

  @Test("transparent pictures have straight alpha and no dark rim", arguments: [Blend.normal, .add])
  func transparency(blend: Blend) {
    let picture = Picture(
      line([[10, 10], [300, 150]], width: 6, color: Color(hex: 0xFF8000), blend: blend, over: .white),
      format: .transparent)
    let rim: [[Int]] = (0..<333 * 201).map { picture[$0 % 333, $0 / 333] }.filter {
      $0[3] > 60 && $0[3] < 200
    }
    #expect(picture[300, 10] == [0, 0, 0, 0])
    #expect(rim.count > 100)
    #expect(rim.allSatisfy { (pixel: [Int]) in pixel[0] >= 253 })
    #expect(rim.allSatisfy { (pixel: [Int]) in (125...131).contains(pixel[1]) })
  }

  @Test(
    "frames at the same times are the same at any rate and thread count",
    arguments: ["siri", "comets", "ridges", "demo --at 15.8"])
  func determinism(input: String) throws {
    let box = try Sandbox()
    let slow: [Picture] = try box.frames("\(input) --duration 0.5 --fps 30 --threads 1")
    #expect(slow.count == 15)
    #expect(slow[0] != slow[1])
    for rate in [60, 120] {
      let fast: [Picture] = try box.frames("\(input) --duration 0.5 --fps \(rate) --threads 3")
      let shared: [Picture] = stride(from: 0, to: fast.count, by: rate / 30).map { fast[$0] }
      #expect(slow == shared)
    }
  }

  @Test(
    "a steady frame allocates nothing",
    arguments: [
      "siri", "comets", "ridges", "podcast", "spirograph", "bloom", "smoke", "helix", "iris", "harp",
    ])
  func allocations(name: String) throws {
    let box = try Sandbox()
    let counter: String = try box.library("count-allocations")
    let counts = try [10, 20].map {
      try box.run(
        "LD_PRELOAD=\(counter) phaseloop render \(name) --size 160x90 --duration \($0) -o - >/dev/null"
      )
      .errors.split(separator: " ").compactMap { Int($0) }
    }
    #expect(counts[0][0] > 100)
    #expect(counts.map(\.last) == [600, 1200])
    #expect(counts[1][1] - counts[0][1] < 20)
  }

  #if arch(x86_64)
    @Test(
      "a processor without AVX draws the same pictures",
      arguments: [
        "demo --at 16.5", "comets --at 0.2 --transparent", "tide", "tapered", "podcast", "helix", "brush",
      ])
    func olderProcessorAtLength(input: String) throws {
      let box = try Sandbox()
      let emulated: [UInt8] = try box.run(
        "qemu-x86_64 -cpu Nehalem $PHASELOOP render \(input) --size 320x180 --duration 1 --fps 1 -o -"
      ).bytes
      #expect(emulated.count == 320 * 180 * 4)
      #expect(
        Picture(bytes: emulated, width: 320, height: 180).largestDifference(
          from: try box.still(input, width: 320, height: 180)) <= 1)
    }

    @Test("the AVX2 kernel has no weak symbol that another module could end up calling")
    func weakSymbols() throws {
      let objects = "\"$(dirname $PHASELOOP)\"/PhaseloopKernelAVX2.build/*.swift.o"
      let symbols = try Sandbox().run("nm \(objects)").output.split(separator: "\n")
      #expect(symbols.count > 10)
      #expect(symbols.filter { $0.contains(" W ") && !$0.contains("KernelAVX2") } == [])
    }
  #endif

  @Test("a frame's memory can be drawn into again, whatever it held")
  func reusedMemory() throws {
    let size = PixelSize(width: 640, height: 360)
    let rasterizer = Rasterizer(size: size, format: .rgba, pool: WorkerPool(threadCount: 2))
    let frame = FrameBuffer(size: size)
    for (y, background) in [(0.5, "black"), (-0.5, "black"), (-0.5, "navy"), (0.5, "navy")] {
      let layer = #"{"shape": "formula", "y": "\#(y)", "lineWidth": 20}"#
      let list = drawList(Stage(try scene(#"{"background": "\#(background)", "layers": [\#(layer)]}"#)))
      rasterizer.draw(list, into: frame)

      #expect(Picture(frame.pixels, size: size) == Picture(list))

    }
  }

  @Test("stacked fills leave what the maths says, merged or hidden", arguments: [3, 12, 60])
  func stackedFills(count: Int) throws {
    let keys =
      #""y": "1 - i/400", "lineWidth": 0, "fill": "under", "fillAlpha": 0.2, "color": ["black", "lime"]"#
    let list = try drawList(layer: #""shape": "formula", "copies": \#(count), "colorBy": "copies", \#(keys)"#)
    let greens = (0..<count).map { Double($0) / Double(count - 1) }
    let expected = greens.reduce(0) { (under: Double, green: Double) in 0.8 * under + 0.2 * green }
    for y in [50, 200, 359] { #expect(abs(Picture(list).green(300, y) - expected) < 1.5 / 255) }
  }
}

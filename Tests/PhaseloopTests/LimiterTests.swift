import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import Testing

/// The flash limiter behind each painter, as the window uses it. A GPU's context belongs to one thread, so they take turns.
@Suite(.serialized) struct LimiterTests {
  enum Renderer: CaseIterable { case processor, gpu }

  /// Draws pictures of any size, and gives what is shown for each.
  private final class Outlet {
    private let isTransparent: Bool
    private let pool: WorkerPool = WorkerPool(threadCount: 1)
    private let filter: FlashFilter
    private var gpu: (own: GPU, filter: GPUFlashFilter)?
    private var painter: (any Painter)?

    init(_ renderer: Renderer, isTransparent: Bool = false) throws {
      self.isTransparent = isTransparent
      filter = FlashFilter(isTransparent: isTransparent, pool: pool)
      guard renderer == .gpu else { return }
      let own = try GPU(.headless())
      gpu = (own, try GPUFlashFilter(isTransparent: isTransparent, on: own))
    }

    func leaveGPU() throws {
      try gpu?.filter.handOver(to: filter)
      (gpu, painter) = (nil, nil)
    }

    func show(_ bitmap: Bitmap, at time: Seconds) throws -> (drawn: Picture, shown: Picture) {
      let size = bitmap.size
      if painter?.size != size {
        painter =
          gpu.map {
            GPUPainter(size: size, isTransparent: isTransparent, smoke: GPUSmoke(on: $0.own), on: $0.own)
          }
          ?? Rasterizer(size: size, format: isTransparent ? .transparent : .rgba, pool: pool)
      }
      var list = DrawList(size: size)
      list.add(PlacedImage(bitmap, origin: .zero), paint: Paint(stops: list.addStops([.white])))
      var frame = FrameBuffer(size: size)
      painter?.draw(list, step: .next, into: frame)
      let drawn = Picture(frame.pixels, size: size)
      if let gpu, let painter = painter as? GPUPainter {
        painter.calm(with: gpu.filter, at: time)
        frame = try #require(gpu.filter.fetch())
        try gpu.own.context.check()
      } else {
        filter.calm(ShownPicture(frame, isTransparent: isTransparent), at: time)
      }
      return (drawn, Picture(frame.pixels, size: size))
    }

    func play(_ strobe: Strobe, frames: Range<Int>, rate: Double = 30, size: PixelSize = small) throws -> (
      drawn: [Picture], shown: [Picture]
    ) {
      let pairs = try frames.map {
        try show(strobe.bitmap(at: Double($0) / rate, size: size), at: Double($0) / rate)
      }
      return (pairs.map(\.drawn), pairs.map(\.shown))
    }
  }

  private static let small: PixelSize = PixelSize(width: 64, height: 36)

  /// Returns how many of the strobes were harmful as they were drawn.
  private func tryStrobes(seeds: Range<UInt64>, on renderer: Renderer) throws -> Int {
    try seeds.count { (seed: UInt64) in
      var random = SeededRandom(seed: seed)
      let (isTransparent, rate) = (seed % 4 == 3, [24.0, 30, 50][Int(seed % 3)])
      let strobe = Strobe(random: &random, isTransparent: isTransparent)
      let (drawn, shown) = try Outlet(renderer, isTransparent: isTransparent).play(
        strobe, frames: 0..<Int(2.4 * rate), rate: rate, size: PixelSize(width: 192, height: 108))
      let grounds = isTransparent ? [0, 255] : [0]
      for ground in grounds {
        #expect(PlainFlashCount(shown, rate: rate, over: ground).worst <= 0.25, "seed \(seed): \(strobe)")
      }
      return grounds.contains { PlainFlashCount(drawn, rate: rate, over: $0).worst > 0.25 }
    }
  }

  @Test("no random strobe comes through", arguments: Renderer.allCases)
  func strobes(renderer: Renderer) throws {
    #expect(
      try tryStrobes(seeds: renderer == .gpu ? 0..<8 : 0..<40, on: renderer) >= (renderer == .gpu ? 4 : 20))
  }

  @Test("nor do many more", arguments: Renderer.allCases)
  func strobesAtLength(renderer: Renderer) throws {
    let count = Host.variable("STROBES").flatMap { UInt64($0) } ?? (renderer == .gpu ? 30 : 200)
    #expect(try tryStrobes(seeds: 100..<100 + count, on: renderer) > count / 3)
  }

  @Test("three flashes a second are left as they are", arguments: Renderer.allCases, [0.5, nil])
  func allowed(renderer: Renderer, duty: Double?) throws {
    var strobe = Strobe()
    (strobe.hertz, strobe.duty) = (3, duty)
    let (drawn, shown) = try Outlet(renderer).play(strobe, frames: 0..<90)
    #expect(drawn == shown)
  }

  @Test("a strobe becomes the mean of its light, and is let go smoothly", arguments: Renderer.allCases)
  func exposure(renderer: Renderer) throws {
    var strobe = Strobe()
    strobe.on = [255, 128, 0, 255]
    let outlet = try Outlet(renderer)
    // Half the light of 255 is 188, and of 128 it is 92.
    for picture in try outlet.play(strobe, frames: 0..<180).shown.suffix(30) {
      #expect(abs(picture[9, 9][0] - 188) < 20 && abs(picture[9, 9][1] - 92) < 12 && picture[9, 9][2] == 0)
    }
    strobe.duty = 1
    let (drawn, shown) = try outlet.play(strobe, frames: 180..<180 + Int(30 * FlashRule.aftermath))
    #expect(zip(shown, shown.dropFirst()).allSatisfy { (0...8).contains($1[9, 9][0] - $0[9, 9][0]) })
    #expect(shown.last == drawn.last)
  }

  @Test("it holds across changes of size and shape", arguments: Renderer.allCases)
  func resizing(renderer: Renderer) throws {
    let outlet = try Outlet(renderer)
    let sizes = [(64, 36), (48, 27), (90, 160), (200, 20)].map { PixelSize(width: $0.0, height: $0.1) }
    let corners = try (0..<12).flatMap {
      try outlet.play(Strobe(), frames: 8 * $0..<8 * $0 + 8, size: sizes[$0 % 4]).shown
    }.map { Picture(bytes: Array($0.bytes.prefix(4)), width: 1, height: 1) }
    #expect(PlainFlashCount(corners, rate: 30).worst == 0)
  }

  @Test("the processor carries on where the GPU left off", arguments: [14, 18, 50], [false, true])
  func handingOver(frame: Int, isTransparent: Bool) throws {
    var strobe = Strobe()
    strobe.off.w = isTransparent ? 0 : 255
    let outlet = try Outlet(.gpu, isTransparent: isTransparent)
    var shown = try outlet.play(strobe, frames: 0..<frame).shown
    try outlet.leaveGPU()
    shown += try outlet.play(strobe, frames: frame..<70).shown
    #expect(PlainFlashCount(shown, rate: 30).worst == 0)
    let unbroken = try Outlet(.processor, isTransparent: isTransparent).play(strobe, frames: 0..<70).shown
    #expect(
      zip(shown, unbroken).allSatisfy {
        abs($0[9, 9][0] * $0[9, 9][3] - $1[9, 9][0] * $1[9, 9][3]) <= 2 * 255
      })
  }

  @Test(
    "lines that drift past are motion, and hide no strobe behind them", arguments: Renderer.allCases,
    [false, true])
  func lines(renderer: Renderer, hasStrobe: Bool) throws {
    let (outlet, size) = (try Outlet(renderer), PixelSize(width: 240, height: 136))
    let pairs = try (0..<60).map { (frame: Int) in
      let ground: UInt32 = hasStrobe && frame % 6 < 3 ? 0xFF90_9090 : 0xFF00_0000
      let pixels = (0..<size.area).map { (index: Int) in
        let (x, y) = (Double(index % size.width), Double(index / size.width))
        let wave =
          1.1 * y + 3 * sin(x / 9 + Double(frame) / 7) + Double(frame) * (0.9 + 0.3 * sin(x / 5 + y / 11))
        return sin(wave) > 0.8 ? .max : ground
      }
      return try outlet.show(Bitmap(size: size, pixels: pixels), at: Double(frame) / 30)
    }
    #expect(pairs.allSatisfy { $0.drawn == $0.shown } == !hasStrobe)
    let means = pairs.map { UInt8($0.shown.meanLight) }.map {
      Picture(bytes: [$0, $0, $0, 255], width: 1, height: 1)
    }
    #expect(PlainFlashCount(means, rate: 30).worst == 0)
  }

  @Test(
    "a long exposure mixes any two bytes in linear light, and leaves alone what stays",
    arguments: [0.02, 0.5, 0.9])
  func mixing(share: Double) {
    // Each row ends in a part of a vector. Red goes from the column's byte to the row's, green back, and blue stays.
    let size = PixelSize(width: 259, height: 256)
    func frame(_ pixel: (_ x: UInt32, _ y: UInt32) -> UInt32) -> FrameBuffer {
      let made = FrameBuffer(size: size)
      let pixels = (0..<size.area).map { pixel(UInt32($0 % size.width % 256), UInt32($0 / size.width)) }
      made.load(pixels)
      return made
    }
    let old = frame { (x: UInt32, y: UInt32) in 0xFF00_0000 | x << 16 | y << 8 | x }
    let new = frame { (x: UInt32, y: UInt32) in 0xFF00_0000 | x << 16 | x << 8 | y }
    let (before, after) = (old.pixels, new.pixels)
    let afterimage = FlashFilter(isTransparent: false, pool: WorkerPool(threadCount: 2)).afterimage
    afterimage.keep(ShownPicture(old, isTransparent: false))
    afterimage.mix(into: ShownPicture(new, isTransparent: false), share: Float(share))

    func light(_ pixel: UInt32, _ shift: UInt32) -> Double {
      let code = Double(pixel >> shift & 255) / 255
      return code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4)
    }
    let mixed = new.pixels
    let errors = mixed.indices.flatMap { (index: Int) in
      [0, 8].map { (shift: UInt32) -> Double in
        let sum = (1 - share) * light(before[index], shift) + share * light(after[index], shift)
        let code = sum <= 0.0031308 ? 12.92 * sum : 1.055 * pow(sum, 1 / 2.4) - 0.055
        return abs((255 * code).rounded() - Double(mixed[index] >> shift & 255))
      }
    }
    #expect(errors.max() ?? .infinity <= 3)
    #expect(zip(mixed, before).allSatisfy { $0 >> 16 == $1 >> 16 })
  }
}

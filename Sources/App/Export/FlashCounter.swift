import PhaseloopBase
import PhaseloopRaster

/// Looks for what WCAG 2.3.1 forbids: more than three flashes in a second, general or red, over a quarter of any
/// ninth of the picture. It reads a few pixels in each cell of a grid, so it costs the same at any size.
package struct FlashCounter: Sendable {
  /// The first time that the limit is passed.
  package struct Finding: Sendable, CustomStringConvertible {
    package let time: Seconds
    package let isRed: Bool
    let region: String
    let isAtJoin: Bool

    package var description: String {
      let moment = isAtJoin ? "across the loop's join" : "at \(time.fixed(1)) s"
      return
        "\(moment), the \(region) of the picture flashes \(isRed ? "red " : "")more than three times in a second, "
        + "which can cause seizures (WCAG 2.3.1)"
    }
  }

  private static let side: Int = 30
  private static let ninthSide: Int = side / 3
  private static let cellCount: Int = side * side
  /// A Fibonacci lattice has no two points in a row or column, so that thin lines count for their area.
  private static let lattice: (count: Int, step: Int) = (34, 21)
  private static let linear: [Float] = (0...255).map { Color.linear(Float($0) / 255) }

  package private(set) var finding: Finding?
  private let rate: Double
  private let isTransparent: Bool
  private var samples: [UInt32] = []
  private var previousSamples: [UInt32] = []
  private var frame: Int = 0
  private var colors: [SIMD3<Float>] = Array(repeating: .zero, count: cellCount)
  private var general: [Swings] = Array(repeating: Swings(), count: cellCount)
  private var red: [Swings] = Array(repeating: Swings(), count: cellCount)
  /// The first second, for a loop to run into.
  private var opening: [SIMD3<Float>] = []

  init(rate: FrameRate, isTransparent: Bool) {
    self.rate = rate.perSecond
    self.isTransparent = isTransparent
  }

  /// The pixels that it reads, cell by cell.
  static func points(in size: PixelSize) -> [SIMD2<Int>] {
    let (count, step) = lattice
    func place(_ cell: Int, _ point: Int, along length: Int) -> Int {
      (2 * (cell * count + point) + 1) * length / (2 * side * count)
    }
    return (0..<cellCount * count).map { (index: Int) in
      let (cell, point) = index.quotientAndRemainder(dividingBy: count)
      return SIMD2(
        place(cell % side, point * step % count, along: size.width),
        place(cell / side, point, along: size.height))
    }
  }

  /// The buffer is RGBA, and probes the `points`. A transparent picture is judged over black.
  mutating func add(_ buffer: FrameBuffer) {
    guard finding == nil else { return }
    swap(&samples, &previousSamples)
    buffer.copyProbes(into: &samples)
    Self.average(
      samples, unless: frame == 0 ? nil : previousSamples, isTransparent: isTransparent, into: &colors)
    if Double(frame) < rate { opening += colors }
    judge(isAtJoin: false)
  }

  /// The mean light of each cell whose samples have changed.
  private static func average(
    _ samples: [UInt32], unless previous: [UInt32]?, isTransparent: Bool, into colors: inout [SIMD3<Float>]
  ) {
    let linear = linear
    for cell in colors.indices {
      let own = cell * lattice.count..<(cell + 1) * lattice.count
      if let previous, own.reduce(0, { $0 | (samples[$1] ^ previous[$1]) }) == 0 { continue }
      var sum = SIMD3<Float>.zero
      for index in own {
        let pixel = Int(samples[index])
        let color = SIMD3(linear[pixel & 255], linear[pixel >> 8 & 255], linear[pixel >> 16 & 255])
        sum += isTransparent ? color * linear[pixel >> 24] : color
      }
      colors[cell] = sum / Float(lattice.count)
    }
  }

  /// Plays on from the last frame into the first.
  package mutating func closeLoop() {
    for index in 0...Int(rate) where finding == nil && !opening.isEmpty {
      colors = Array(opening[(index * Self.cellCount % opening.count)...].prefix(Self.cellCount))
      judge(isAtJoin: true)
    }
  }

  private mutating func judge(isAtJoin: Bool) {
    let time = Double(frame) / rate
    frame += 1
    for (cell, color) in colors.enumerated() {
      // A general flash is a tenth of full luminance, and its darker side is below 0.8.
      let luminance = (color * SIMD3(0.2126, 0.7152, 0.0722)).sum()
      general[cell].follow(luminance, at: time) { abs($0 - $1) >= 0.1 && min($0, $1) < 0.8 }
      // A red one is a change of 20 in (R - G - B) × 320, to or from a saturated red.
      let isSaturated = color.x >= 0.8 * color.sum()
      red[cell].follow(isSaturated ? (color.x - color.y - color.z) * 320 : 0, at: time) { abs($0 - $1) > 20 }
    }
    for isRed in [false, true] where finding == nil {
      let cells = isRed ? red : general
      guard
        let region = Self.region(in: cells, rising: true, at: time)
          ?? Self.region(in: cells, rising: false, at: time)
      else { continue }
      finding = Finding(time: max(0, time - 1), isRed: isRed, region: region, isAtJoin: isAtJoin)
    }
  }

  /// The name of the ninth, wherever it lies, that flashes most, if over a quarter of it does so together.
  private static func region(in cells: [Swings], rising: Bool, at time: Seconds) -> String? {
    let limit = ninthSide * ninthSide / 4
    // One bit for each cell of a row.
    var rows = SIMD32<UInt32>.zero
    for (index, cell) in cells.enumerated() where cell.isFlashing(rising: rising, at: time) {
      rows[index / side] |= 1 << (index % side)
    }
    let total = (0..<side).reduce(0) { $0 + rows[$1].nonzeroBitCount }
    guard total > limit else { return nil }
    var worst = (count: limit, x: -1, y: -1)
    for y in 0...side - ninthSide {
      for x in 0...side - ninthSide {
        let count = (y..<y + ninthSide).reduce(0) {
          $0 + (rows[$1] >> x & (1 << ninthSide - 1)).nonzeroBitCount
        }
        if count > worst.count { worst = (count, x, y) }
      }
    }
    guard worst.x >= 0 else { return nil }
    guard total < cellCount * 3 / 4 else { return "whole" }
    let names = [
      "top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right",
    ]
    return names[(worst.y + ninthSide / 2) / ninthSide * 3 + (worst.x + ninthSide / 2) / ninthSide]
  }
}

/// The rises and falls of one cell. Two in opposite directions are a flash.
private struct Swings: Sendable {
  /// The extremes since the last swing; after one, only its far end matters.
  private var low: Float = .infinity
  private var high: Float = -.infinity
  private var isRising: Bool?
  /// The times of the last seven, newest first.
  private var times: SIMD8<Double> = SIMD8(repeating: -.infinity)

  /// Whether it has just made a swing that is one too many. Lines that only drift past do not do so all at once.
  func isFlashing(rising: Bool, at time: Seconds) -> Bool {
    isRising == rising && time - times[0] < 0.04 && time - times[6] < 1 - 1e-9
  }

  @inline(__always) mutating func follow(_ value: Float, at time: Seconds, isSwing: (Float, Float) -> Bool) {
    low = min(low, value)
    high = max(high, value)
    let rises = isRising != true && isSwing(low, value)
    guard rises || (isRising != false && isSwing(high, value)) else { return }
    isRising = rises
    low = value
    high = value
    times = times[SIMD8<Int32>(0, 0, 1, 2, 3, 4, 5, 6)]
    times[0] = time
  }
}

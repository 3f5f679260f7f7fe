import PhaseloopBase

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
  private static let linear: [Float] = (0...255).map { (code: Int) in
    let value = Float(code) / 255
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)
  }

  package private(set) var finding: Finding?
  private let rate: Double
  private let isTransparent: Bool
  /// In the order of memory, which is what makes reading them quick.
  private let samples: [(pixel: Int32, cell: Int32)]
  private var frame: Int = 0
  private var colors: [SIMD3<Float>] = Array(repeating: .zero, count: cellCount)
  private var general: [Swings] = Array(repeating: Swings(), count: cellCount)
  private var red: [Swings] = Array(repeating: Swings(), count: cellCount)
  /// The first second, for a loop to run into.
  private var opening: [SIMD3<Float>] = []

  package init(size: PixelSize, rate: FrameRate, isTransparent: Bool) {
    self.rate = rate.perSecond
    self.isTransparent = isTransparent
    let (count, step) = Self.lattice
    func place(_ cell: Int, _ point: Int, along length: Int) -> Int {
      (2 * (cell * count + point) + 1) * length / (2 * Self.side * count)
    }
    samples = (0..<Self.cellCount * count).map { (index: Int) in
      let (cell, point) = index.quotientAndRemainder(dividingBy: count)
      let x = place(cell % Self.side, point * step % count, along: size.width)
      return (
        pixel: Int32(place(cell / Self.side, point, along: size.height) * size.width + x), cell: Int32(cell)
      )
    }.sorted { $0.pixel < $1.pixel }
  }

  /// `pixels` are RGBA. A transparent picture is judged over black.
  package mutating func add(_ pixels: [UInt32]) {
    guard finding == nil else { return }
    let linear = Self.linear
    for cell in colors.indices { colors[cell] = .zero }
    for sample in samples {
      let pixel = Int(pixels[Int(sample.pixel)])
      let weight = (isTransparent ? linear[pixel >> 24] : 1) / Float(Self.lattice.count)
      colors[Int(sample.cell)] +=
        SIMD3(linear[pixel & 255], linear[pixel >> 8 & 255], linear[pixel >> 16 & 255]) * weight
    }
    if Double(frame) < rate { opening += colors }
    judge(isAtJoin: false)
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
    let total = cells.count { $0.isFlashing(rising: rising, at: time) }
    guard total > limit else { return nil }
    var worst = (count: limit, x: -1, y: -1)
    for y in 0...side - ninthSide {
      for x in 0...side - ninthSide {
        let count = (0..<ninthSide * ninthSide).count {
          cells[(y + $0 / ninthSide) * side + x + $0 % ninthSide].isFlashing(rising: rising, at: time)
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

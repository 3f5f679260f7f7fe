import PhaseloopBase

/// Looks for what WCAG 2.2's criterion 2.3.1 forbids: more than three flashes in a second, general or red, over a quarter
/// of any ninth of the picture. It follows a fixed number of small spots, so it costs about the same at any size.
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

  /// A Fibonacci lattice has no two points in a row or column, so that no pattern of stripes can slip between them.
  private static let spots: [SIMD2<Double>] = (0..<4181).map {
    (SIMD2(Double($0 * 2584 % 4181), Double($0)) + 0.5) / 4181
  }
  /// The picture is taken to be 30° high. A spot reaches 0.2°, which evens out the patterns under 0.1° that are excused.
  private static let spotsInHeight: Double = 150
  /// Swings this close count as happening together.
  private static let together: Seconds = 0.04
  /// Regions are searched on a grid of this many cells each way.
  private static let side: Int = 30
  private static let ninths: [String] = [
    "top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right",
  ]

  package private(set) var finding: Finding?
  private let rate: Double
  private let isTransparent: Bool
  private var isWary: Bool = false
  private var frame: Int = 0
  private var colors: [SIMD3<Float>] = Array(repeating: .zero, count: spots.count)
  private var general: [Swings] = Array(repeating: Swings(), count: spots.count)
  private var red: [Swings] = Array(repeating: Swings(), count: spots.count)
  /// The first second, for a loop to run into.
  private var opening: [SIMD3<Float>] = []
  // Working memory. An age is the frames since the first of a spot's swings, and is under a second.
  private var flashing: [(spot: Int, age: Int)] = []
  private var totals: [Int]
  /// For each cell, the count of all the spots that lie above it and to its left.
  private var sums: [Int] = Array(repeating: 0, count: (side + 1) * (side + 1))

  /// `rate` is the frames in a second.
  package init(rate: Double, isTransparent: Bool) {
    self.rate = rate
    self.isTransparent = isTransparent
    totals = Array(repeating: 0, count: Int(rate - 1e-9) + 1)
    flashing.reserveCapacity(2 * Self.spots.count)
  }

  /// One that speaks up if one more swing of the whole picture would come near the limit.
  package static func wary(rate: Double) -> FlashCounter {
    var counter = FlashCounter(rate: rate, isTransparent: false)
    counter.isWary = true
    return counter
  }

  /// The buffer is RGBA. A transparent picture is judged over black.
  package mutating func add(_ buffer: FrameBuffer) {
    guard finding == nil else { return }
    read(buffer)
    if Double(frame) < rate { opening += colors }
    judge(isAtJoin: false)
  }

  /// Whether the picture flashes now, `frames` after the last one.
  package mutating func isFlashing(_ buffer: FrameBuffer, after frames: Int) -> Bool {
    read(buffer)
    frame += frames - 1
    judge(isAtJoin: false)
    return finding.take() != nil
  }

  private mutating func read(_ buffer: FrameBuffer) {
    let size = SIMD2(Double(buffer.size.width), Double(buffer.size.height))
    let reach = max(1, Int((size.min() / Self.spotsInHeight).rounded()))
    for (index, spot) in Self.spots.enumerated() {
      colors[index] = buffer.light(
        aroundX: Int(spot.x * size.x), y: Int(spot.y * size.y), reach: reach, hasAlpha: isTransparent)
    }
  }

  /// Plays on from the last frame into the first.
  package mutating func closeLoop() {
    for index in 0...Int(rate) where finding == nil && !opening.isEmpty {
      colors = Array(opening[(index * colors.count % opening.count)...].prefix(colors.count))
      judge(isAtJoin: true)
    }
  }

  private mutating func judge(isAtJoin: Bool) {
    frame += 1
    for (index, color) in colors.enumerated() {
      general[index].follow(luminanceOf: color, at: frame)
      red[index].follow(rednessOf: color, at: frame)
    }
    var isRed = false
    var region = flashingRegion(of: general)
    if region == nil { (isRed, region) = (true, flashingRegion(of: red)) }
    finding = region.map {
      Finding(time: max(0, Double(frame - 1) / rate - 1), isRed: isRed, region: $0, isAtJoin: isAtJoin)
    }
  }

  /// Spots flash together if their swings both began and ended together. Lines that only drift past do not.
  private mutating func flashingRegion(of swings: [Swings]) -> String? {
    let slack = Int(Self.together * rate)
    let least = swings.count / (isWary ? 40 : 36)
    flashing.removeAll(keepingCapacity: true)
    for age in totals.indices { totals[age] = 0 }
    for (spot, own) in swings.enumerated() {
      let hasEnded = frame - own.frame(back: 0) <= slack
      if hasEnded { note(spot, age: frame - own.frame(back: 6)) }
      if isWary, !hasEnded || own.frame(back: 5) - own.frame(back: 6) > slack {
        note(spot, age: frame - own.frame(back: 5))
      }
    }
    for age in totals.indices {
      let total = totals[age...].prefix(slack + 1).reduce(0, +)
      guard total < swings.count * 3 / 4 else { return "whole" }
      if total > least, let name = ninth(withOver: least, aged: age...age + slack) { return name }
    }
    return nil
  }

  private mutating func note(_ spot: Int, age: Int) {
    guard age < totals.count else { return }
    flashing.append((spot, age))
    totals[age] += 1
  }

  /// The name of the ninth, wherever it lies, that has most of the flashing spots of these ages.
  private mutating func ninth(withOver least: Int, aged ages: ClosedRange<Int>) -> String? {
    let (side, third) = (Self.side, Self.side / 3)
    func place(_ x: Int, _ y: Int) -> Int { y * (side + 1) + x }
    for index in sums.indices { sums[index] = 0 }
    for (spot, age) in flashing where ages.contains(age) {
      sums[place(Int(Self.spots[spot].x * Double(side)) + 1, Int(Self.spots[spot].y * Double(side)) + 1)] += 1
    }
    var worst = (count: least, x: -1, y: -1)
    for y in 1...side {
      for x in 1...side {
        sums[place(x, y)] += sums[place(x - 1, y)] + sums[place(x, y - 1)] - sums[place(x - 1, y - 1)]
        guard case (let left, let top) = (x - third, y - third), min(left, top) >= 0 else { continue }
        let count = sums[place(x, y)] - sums[place(left, y)] - sums[place(x, top)] + sums[place(left, top)]
        if count > worst.count { worst = (count, left, top) }
      }
    }
    return worst.x < 0 ? nil : Self.ninths[(worst.y + third / 2) / third * 3 + (worst.x + third / 2) / third]
  }
}

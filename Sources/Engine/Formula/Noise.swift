import PhaseloopBase

/// One instant of smooth, seeded noise in -1...1: random values on a lattice of time and position,
/// joined by curves that have no kink.
struct Noise {
  private let earlier: Int
  private let later: Int
  private let progress: Double
  private let seed: Int
  private let isFinite: Bool

  init(period: Double, _ variables: borrowing Variables) {
    let cycles: (count: Double, wrap: Double) = variables.cycles(of: period)
    // A loop has at least two lattice points, or the noise would stand still in it.
    let (count, wrap) = cycles.wrap == 1 ? (cycles.count * 2, 2) : cycles
    let whole: Double = count.rounded(.down)
    earlier = Self.index(flooredRemainder(whole, wrap))
    later = Self.index(flooredRemainder(whole + 1, wrap))
    progress = Self.fade(count - whole)
    // Seeding by period keeps noise(3) and noise(5) unrelated.
    seed = Self.index(period * 1000)
    isFinite = count.isFinite
  }

  func value(at position: Double) -> Double {
    var cell = Cell()
    return value(at: position, reusing: &cell)
  }

  /// The lattice values on both sides of a position. Neighbouring samples mostly share them.
  struct Cell {
    var start: Double = .infinity
    var left: Double = 0
    var right: Double = 0
  }

  @inline(__always) func value(at position: Double, reusing cell: inout Cell) -> Double {
    guard isFinite, position.isFinite else { return .nan }
    if !(position >= cell.start && position < cell.start + 1) {
      let start: Double = position.rounded(.down)
      cell = Cell(start: start, left: lattice(Self.index(start)), right: lattice(Self.index(start) + 1))
    }
    return cell.left + (cell.right - cell.left) * Self.fade(position - cell.start)
  }

  /// A fixed number in 0...1 for each seed.
  static func random(seed: Double) -> Double {
    var random = SeededRandom(index(seed * 1000), 1)
    return random.next(in: 0...1)
  }

  private func lattice(_ position: Int) -> Double {
    var first = SeededRandom(earlier, position, seed)
    var second = SeededRandom(later, position, seed)
    return mix(first.next(in: -1...1), second.next(in: -1...1), progress)
  }

  private static func fade(_ x: Double) -> Double { x * x * x * (x * (x * 6 - 15) + 10) }

  private static func index(_ value: Double) -> Int { Int(value.clamped(to: -1e18...1e18)) }
}

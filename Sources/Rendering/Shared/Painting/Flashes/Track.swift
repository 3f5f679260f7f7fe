import PhaseloopBase

/// The swings of a whole picture, in brightness or in red.
///
/// Wherever lines drift past, every pixel swings many times a second, but each in its own time. So a spot counts only if it
/// flashes together with others. Either some of its neighbours swung in the very same frames, which finds a strobe of any
/// pattern. Or the share of its block that is lit rises and falls, which finds one that lines are crossing.
struct Track: Sendable {
  /// A swing from the newest on: the seventh of a second, or the sixth, after which one more would be too many.
  enum Count: Int { case wary, flashing }

  private(set) var spots: [Swings]
  private(set) var blocks: [Swings]
  private let grid: SpotGrid
  /// Of each block, the spots whose last swing was a rise.
  private var lit: [Int32]
  /// And the sum of their leaps in this picture.
  private var leaps: [Int32]
  /// For each count and spot, the moment until which it holds.
  private var ends: [Int32]
  /// With room before and after for the neighbours that the first and last spots lack.
  private var signatures: [UInt16]
  private var company: [UInt16]

  init(grid: SpotGrid, spots: [Swings], blocks: [Swings], at now: Int32) {
    (self.grid, self.spots, self.blocks) = (grid, spots, blocks)
    lit = Array(repeating: 0, count: blocks.count)
    leaps = lit
    ends = Array(repeating: 0, count: 2 * spots.count)
    signatures = Array(repeating: 0, count: spots.count + 2 * grid.reach)
    company = Array(repeating: 0, count: spots.count)
    for spot in spots.indices {
      takeStock(of: spot, at: now)
      if spots[spot].isLit { lit[grid.block(of: spot)] += 1 }
    }
  }

  /// Takes in a picture, of whose spots only the `changed` ones can have swung.
  mutating func follow(
    _ changed: [Int32], of pixels: [UInt32], isRed: Bool, overWhite: Bool, isMixed: Bool, at now: Int32
  ) {
    let linear = Gamma.tables.linear.start
    for spot in changed.lazy.map(Int.init) {
      let (pixel, wasLit) = (pixels[spot], spots[spot].isLit)
      func code(_ shift: UInt32) -> Int {
        Int(min(255, pixel >> shift & 255 + (overWhite ? 255 - pixel >> 24 : 0)))
      }
      let (red, green, blue) = (code(0), code(8), code(16))
      let light = SIMD3(linear[red], linear[green], linear[blue])
      let hasHue = isMixed || max(red, green, blue) >= FlashRule.darkest
      let hasSwung =
        isRed
        ? spots[spot].follow(rednessOf: hasHue ? light : .zero, at: now)
        : spots[spot].follow(brightnessOf: light, at: now)
      guard hasSwung else { continue }
      lit[grid.block(of: spot)] += (spots[spot].isLit ? 1 : 0) - (wasLit ? 1 : 0)
      leaps[grid.block(of: spot)] += spots[spot].leap
      takeStock(of: spot, at: now)
    }
    for block in blocks.indices {
      let count = Float(grid.spotCount(inBlock: block))
      blocks[block].follow(
        litShare: Float(lit[block]) / count, leapShare: Float(leaps[block]) / count, at: now)
      leaps[block] = 0
    }
  }

  /// How many spots have reached the count, together or not.
  func total(_ count: Count, at now: Int32) -> Int {
    var total: Int32 = 0
    for end in ends[count.rawValue * spots.count..<(count.rawValue + 1) * spots.count] {
      total &+= Self.lasts(end, at: now) ? 1 : 0
    }
    return Int(total)
  }

  /// Marks those that have reached it together.
  mutating func mark(_ count: Count, in marks: inout [UInt8], at now: Int32) {
    countCompany()
    for spot in spots.indices where Self.lasts(ends[count.rawValue * spots.count + spot], at: now) {
      if company[spot] > FlashRule.company || blocks[grid.block(of: spot)].left(count, at: now) > 0 {
        marks[spot] = 1
      }
    }
  }

  /// Each spot is its own company too.
  private mutating func countCompany() {
    let (width, reach) = (grid.cells.width, grid.reach)
    signatures.withUnsafeBufferPointer { (signatures: UnsafeBufferPointer<UInt16>) in
      company.withUnsafeMutableBufferPointer { (company: inout UnsafeMutableBufferPointer<UInt16>) in
        company.update(repeating: 0)
        for row in -2...2 {
          for spot in 0..<company.count {
            let (own, first) = (signatures[reach + spot], reach + spot + row * width - 2)
            for column in 0..<5 { company[spot] &+= signatures[first + column] == own ? 1 : 0 }
          }
        }
      }
    }
  }

  @inline(__always) private static func lasts(_ end: Int32, at now: Int32) -> Bool {
    UInt32(bitPattern: end &- now &- 1) < UInt32(FlashRule.second)
  }

  @inline(__always) private mutating func takeStock(of spot: Int, at now: Int32) {
    ends[spot] = now &+ spots[spot].left(.wary, at: now)
    ends[spots.count + spot] = now &+ spots[spot].left(.flashing, at: now)
    signatures[grid.reach + spot] = spots[spot].signature
  }
}

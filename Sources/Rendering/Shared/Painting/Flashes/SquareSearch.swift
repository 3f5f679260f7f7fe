/// Finds the square of a grid that has the most marked spots.
struct SquareSearch: Sendable {
  /// 1 or 0 for each spot.
  var marks: [UInt8]
  private let grid: SpotGrid
  /// For each column, the marks in the square's rows.
  private var columns: [Int32]

  init(grid: SpotGrid) {
    self.grid = grid
    marks = Array(repeating: 0, count: grid.count)
    columns = Array(repeating: 0, count: grid.cells.width)
  }

  var marked: Int { Int(marks.reduce(Int32(0)) { $0 &+ Int32($1) }) }

  mutating func clear() { for spot in marks.indices { marks[spot] = 0 } }

  /// Its middle, in shares of the grid's sides. Nil if no square has more than the rule allows.
  mutating func worst() -> SIMD2<Double>? {
    guard marked > grid.mostFlashing else { return nil }
    let (width, side) = (grid.cells.width, grid.square)
    var worst = (count: Int32(grid.mostFlashing), x: -1, y: -1)
    for x in 0..<width { columns[x] = 0 }
    for y in 0..<grid.cells.height {
      for x in 0..<width { columns[x] += Int32(marks[y * width + x]) }
      guard y >= side - 1 else { continue }
      var count: Int32 = 0
      for x in 0..<width {
        count += columns[x] - (x >= side ? columns[x - side] : 0)
        if x >= side - 1, count > worst.count { worst = (count, x, y) }
      }
      for x in 0..<width { columns[x] -= Int32(marks[(y + 1 - side) * width + x]) }
    }
    guard worst.x >= 0 else { return nil }
    return (SIMD2(Double(worst.x + 1), Double(worst.y + 1)) - Double(side) / 2)
      / SIMD2(Double(width), Double(grid.cells.height))
  }
}

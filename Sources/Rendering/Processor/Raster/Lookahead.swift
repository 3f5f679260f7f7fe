import PhaseloopCLanes
import PhaseloopTile

/// Fetches the memory of the tile to come, a little at a time, while the processor is busy with this one.
struct Lookahead {
  private static let rowsAtATime: Int = 4

  var row: UnsafeRawPointer?
  var bytesPerRow: Int = 0
  var rowsLeft: Int = Tile.side

  @inline(__always) mutating func step() {
    guard rowsLeft > 0, let first = row else { return }
    for index in 0..<Self.rowsAtATime {
      for line in 0..<4 { lanes_prefetch(first + index * bytesPerRow + line * 64) }
    }
    row = first + Self.rowsAtATime * bytesPerRow
    rowsLeft -= Self.rowsAtATime
  }
}

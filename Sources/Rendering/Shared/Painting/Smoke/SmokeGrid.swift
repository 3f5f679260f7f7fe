import PhaseloopBase
import PhaseloopTile

/// The memory of one grid of smoke.
package struct SmokeGrid {
  package let cells: SmokeCells
  private let memory: Buffer<UInt32>

  package init(size: PixelSize) {
    let spacing = SmokeCells.nodeSpacing
    let rowStep = (size.width + spacing - 1) / spacing * spacing + 8
    // Seven cells come before the border, so that every row starts on a cache line.
    memory = Buffer(count: 2 * (rowStep * (size.height + 3) + 16), isDense: true)
    cells = SmokeCells(start: memory.start + 14, width: size.width, height: size.height, rowStep: rowStep)
  }

  package var size: PixelSize { PixelSize(width: cells.width, height: cells.height) }

  /// From 0 to `SmokeCells.full`, in the order red, blue, green and alpha.
  @inline(__always) package subscript(x: Int, y: Int) -> SIMD4<UInt16> {
    get { UnsafeRawPointer(cells.cell(x: x, y: y)).load(as: SIMD4<UInt16>.self) }
    nonmutating set {
      UnsafeMutableRawPointer(cells.cell(x: x, y: y)).storeBytes(of: newValue, as: SIMD4<UInt16>.self)
    }
  }

  /// In 8 bits, as a GPU takes it.
  package var bitmap: Bitmap {
    let pixels = (0..<size.area).map { (index: Int) in
      let levels =
        (SIMD4<UInt32>(truncatingIfNeeded: self[index % size.width, index / size.width]) &+ 64) &>> 7
      return levels.x | levels.z << 8 | levels.y << 16 | levels.w << 24
    }
    return Bitmap(size: size, pixels: pixels)
  }

  /// From rows of RGBA, as a GPU gives them.
  package func load(_ rows: UnsafeRawPointer) {
    for index in 0..<size.area {
      let bytes = SIMD4<UInt16>(
        truncatingIfNeeded: rows.load(fromByteOffset: 4 * index, as: SIMD4<UInt8>.self))
      self[index % size.width, index / size.width] = SIMD4(bytes.x, bytes.z, bytes.y, bytes.w) &<< 7
    }
  }

  package func clear() { memory.start.update(repeating: 0, count: memory.count) }

  /// Takes the part of another grid that they share when their middles are laid together.
  package func copyMiddle(of other: SmokeGrid) {
    let width = min(cells.width, other.cells.width)
    let height = min(cells.height, other.cells.height)
    func row(_ y: Int, of grid: SmokeCells) -> UnsafeMutablePointer<UInt32> {
      grid.cell(x: (grid.width - width) / 2, y: (grid.height - height) / 2 + y)
    }
    for y in 0..<height { row(y, of: cells).update(from: row(y, of: other.cells), count: 2 * width) }
  }

  /// Becomes the means of squares of a grid that is `factor` times as large.
  package func shrink(_ large: SmokeGrid, by factor: Int) {
    for y in 0..<cells.height {
      for x in 0..<cells.width {
        var sum = SIMD4<UInt32>.zero
        for row in y * factor..<(y + 1) * factor {
          for column in x * factor..<(x + 1) * factor {
            sum &+= SIMD4(truncatingIfNeeded: large[column, row])
          }
        }
        self[x, y] = SIMD4(truncatingIfNeeded: (sum &* UInt32(65536 / (factor * factor))) &>> 16)
      }
    }
  }
}

extension Bitmap {
  /// Turned upright as an Exif orientation says; cameras store the sensor's rows, and note how it was held.
  package func upright(orientation: Int) -> Bitmap {
    guard (2...8).contains(orientation) else { return self }
    let isSideways: Bool = orientation > 4
    let flipsX: Bool = [2, 3, 7, 8].contains(orientation)
    let flipsY: Bool = [3, 4, 6, 7].contains(orientation)
    let turned: PixelSize = isSideways ? PixelSize(width: size.height, height: size.width) : size
    let moved: [UInt32] = (0..<size.area).map { (index: Int) in
      let column: Int = index % turned.width
      let row: Int = index / turned.width
      let (x, y) = isSideways ? (row, column) : (column, row)
      return pixels[(flipsY ? size.height - 1 - y : y) * size.width + (flipsX ? size.width - 1 - x : x)]
    }
    return Bitmap(size: turned, pixels: moved)
  }
}

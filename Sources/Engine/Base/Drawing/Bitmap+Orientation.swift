extension Bitmap {
  /// Turned upright as a JPEG's Exif data says; cameras store the sensor's rows, and note how it was held.
  /// `file` is the start of the file that this was read from.
  package func upright(accordingTo file: [UInt8]) -> Bitmap {
    guard let orientation = Self.orientation(inJPEG: file), (2...8).contains(orientation) else { return self }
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

  private static func orientation(inJPEG file: [UInt8]) -> Int? {
    guard file.starts(with: [0xFF, 0xD8]),
      let mark = file.indices.first(where: { file[$0...].starts(with: "Exif\0\0".utf8) })
    else { return nil }
    let tiff: ArraySlice<UInt8> = file[(mark + 6)...]
    func number(at offset: Int, length: Int) -> Int {
      let bytes: [UInt8] = Array(tiff.dropFirst(offset).prefix(length))
      return (tiff.first == UInt8(ascii: "I") ? bytes.reversed() : bytes).reduce(0) { $0 << 8 | Int($1) }
    }
    let directory: Int = number(at: 4, length: 4)
    let entries: [Int] = (0..<number(at: directory, length: 2)).map { directory + 2 + 12 * $0 }
    return entries.first { number(at: $0, length: 2) == 0x112 }.map { number(at: $0 + 8, length: 2) }
  }
}

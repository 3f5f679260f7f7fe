import Drawing

/// Eight pixels side by side, or any other eight 32-bit values.
package typealias Lanes = SIMD8<UInt32>
package typealias Floats = SIMD8<Float>

/// The working memory for one 64×64 square of the picture. Every buffer is rows of eight vectors.
/// Between items, `distances` is all far, and `areas` and `touchedRows` are all zero.
package struct Tile {
  package static var side: Int { 64 }
  package static var columns: Int { 8 }
  package static var vectorCount: Int { 512 }
  package static var far: Float { 1e18 }

  /// The picture so far, with premultiplied alpha.
  package let pixels: UnsafeMutablePointer<Lanes>
  /// The colours about to be blended in, where they differ from pixel to pixel.
  package let sources: UnsafeMutablePointer<Lanes>
  /// The least squared distance from each pixel to the stroke being drawn.
  package let distances: UnsafeMutablePointer<Floats>
  /// How the cover of the fill being drawn changes from the pixel above. It has two spare rows.
  package let areas: UnsafeMutablePointer<Floats>
  /// For each column of vectors, one bit for each row that the item being drawn has touched.
  package let touchedRows: UnsafeMutablePointer<UInt64>
  /// The top left corner in the picture.
  package var x: Int = 0
  package var y: Int = 0

  package init(
    pixels: UnsafeMutablePointer<Lanes>, sources: UnsafeMutablePointer<Lanes>,
    distances: UnsafeMutablePointer<Floats>,
    areas: UnsafeMutablePointer<Floats>, touchedRows: UnsafeMutablePointer<UInt64>
  ) {
    (self.pixels, self.sources, self.distances, self.areas, self.touchedRows) = (
      pixels, sources, distances, areas, touchedRows
    )
  }
}

/// A straight piece of a stroke, or an edge of a fill, in the picture's coordinates.
package struct Segment {
  package var start: SIMD2<Float>
  package var delta: SIMD2<Float>
  /// For strokes: the pixels that can be nearest to this piece, as left, top, right and bottom (excluded).
  package var box: SIMD4<Int32> = .zero
  /// For strokes: how far before its start and past its end those pixels lie.
  package var overhang: SIMD2<Float> = .zero
  package var inverseSquaredLength: Float = 0
  package var color: UInt32 = 0

  package init(start: SIMD2<Float>, delta: SIMD2<Float>) { (self.start, self.delta) = (start, delta) }
}

/// How an item's cover turns into colour.
package struct Brush {
  /// Premultiplied, in the target's channel order. Ignored when `usesSources` is set.
  package var color: UInt32
  package var alpha: Float
  package var blend: Blend
  /// For strokes: the distance from the centre line at which the cover reaches zero.
  package var reach: Float = 0
  package var usesSources: Bool = false

  package init(color: UInt32, alpha: Float, blend: Blend) {
    (self.color, self.alpha, self.blend) = (color, alpha, blend)
  }
}

/// A rectangle of vectors to read. A step of 0 repeats the same vector along a row, or down a column.
package struct Swatch {
  package let start: UnsafePointer<Lanes>
  package let rowStep: Int
  package let columnStep: Int

  package init(tile: UnsafePointer<Lanes>) { (start, rowStep, columnStep) = (tile, Tile.columns, 1) }
  package init(columns: UnsafePointer<Lanes>) { (start, rowStep, columnStep) = (columns, 0, 1) }
  package init(rows: UnsafePointer<Lanes>) { (start, rowStep, columnStep) = (rows, 1, 0) }
}

/// The part of the target that a tile covers.
package struct TileWindow {
  package let start: UnsafeMutableRawPointer
  package let bytesPerRow: Int
  package let width: Int
  package let height: Int

  package init(start: UnsafeMutableRawPointer, bytesPerRow: Int, width: Int, height: Int) {
    (self.start, self.bytesPerRow, self.width, self.height) = (start, bytesPerRow, width, height)
  }
}

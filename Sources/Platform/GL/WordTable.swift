import PhaseloopBase

/// A run of 128-bit words for shaders to read. Neither dialect has a buffer for that, so it lies in the rows of a texture.
package final class WordTable {
  /// The widest that every GPU has. `common.glsl` knows it too.
  private static let width: Int = 2048

  package private(set) var texture: Texture

  package init(in context: GLContext) {
    texture = Texture(PixelSize(width: Self.width, height: 16), .words, in: context)
  }

  /// Returns false, with nothing changed, if there are too many.
  package func load(_ words: UnsafeBufferPointer<SIMD4<UInt32>>) -> Bool {
    let (rows, rest) = words.count.quotientAndRemainder(dividingBy: Self.width)
    guard rows < texture.context.longestSide else { return false }
    if rows >= texture.size.height {
      let size = PixelSize(width: Self.width, height: min(2 * rows, texture.context.longestSide))
      texture = Texture(size, .words, in: texture.context)
    }
    let bytes = UnsafeRawBufferPointer(words)
    texture.write(
      UnsafeRawBufferPointer(rebasing: bytes.dropLast(16 * rest)), atRow: 0,
      size: PixelSize(width: Self.width, height: rows))
    texture.write(
      UnsafeRawBufferPointer(rebasing: bytes.suffix(16 * rest)), atRow: rows,
      size: PixelSize(width: rest, height: 1))
    return true
  }
}

import PhaseloopBase
import PhaseloopCOpenGL

/// Fetches pictures of one size from the GPU, each while the next is drawn. Two can be on their way.
package final class Readback {
  private static let kind: GLenum = GLenum(GL_PIXEL_PACK_BUFFER)

  private let context: GLContext
  private let byteCount: Int
  private var buffers: [UInt32]
  private var started: Int = 0
  private var finished: Int = 0

  /// Its textures are plain, unless they are `words`.
  package init(size: PixelSize, isWords: Bool = false, in context: GLContext) {
    let gl = context.gl
    (self.context, byteCount) = (context, (isWords ? 16 : 4) * size.area)
    buffers = (0..<2).map { [byteCount] _ in
      let buffer = gl.name(from: gl.glGenBuffers)
      gl.glBindBuffer(Self.kind, buffer)
      gl.glBufferData(Self.kind, byteCount, nil, GLenum(GL_STREAM_READ))
      return buffer
    }
  }

  deinit { context.gl.glDeleteBuffers(2, &buffers) }

  /// Waits for one texture, as `finish` does.
  package static func fetch(_ texture: Texture, _ take: (UnsafeRawPointer) -> Void) {
    let readback = Readback(size: texture.size, isWords: texture.format == .words, in: texture.context)
    readback.start(texture)
    readback.finish(take)
  }

  package func start(_ texture: Texture) {
    context.aim(at: texture)
    context.gl.glBindBuffer(Self.kind, buffers[started % 2])
    let (layout, scalar) = texture.format.transfer
    context.gl.glReadPixels(0, 0, Int32(texture.size.width), Int32(texture.size.height), layout, scalar, nil)
    started += 1
  }

  /// Lends `take` the oldest picture's rows of RGBA. If the GPU fails, the context's `check` says so instead.
  package func finish(_ take: (UnsafeRawPointer) -> Void) {
    context.gl.glBindBuffer(Self.kind, buffers[finished % 2])
    finished += 1
    guard let rows = context.gl.glMapBufferRange(Self.kind, 0, byteCount, GLbitfield(GL_MAP_READ_BIT))
    else { return }
    take(rows)
    _ = context.gl.glUnmapBuffer(Self.kind)
  }
}

extension Texture {
  /// All of a texture of words, as plain values. This waits for the GPU.
  package func words<Value: BitwiseCopyable>(as: Value.Type) throws -> [Value] {
    var values: [Value] = []
    Readback.fetch(self) { (start: UnsafeRawPointer) in
      values = stride(from: 0, to: 16 * size.area, by: MemoryLayout<Value>.stride).map {
        start.loadUnaligned(fromByteOffset: $0, as: Value.self)
      }
    }
    try context.check()
    guard !values.isEmpty else { throw Problem.failure("the GPU was reset") }
    return values
  }
}

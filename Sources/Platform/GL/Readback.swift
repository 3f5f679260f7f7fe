import PhaseloopBase

/// Fetches pictures of one size from the GPU, each while the next is drawn. Two can be on their way.
package final class Readback {
  private let context: GLContext
  private let size: PixelSize
  private var buffers: [UInt32]
  private var started: Int = 0
  private var finished: Int = 0

  package init(size: PixelSize, in context: GLContext) {
    let gl = context.gl
    (self.context, self.size) = (context, size)
    buffers = (0..<2).map { _ in
      let buffer = gl.name(from: gl.genBuffers)
      gl.bindBuffer(GL.packBuffer, buffer)
      gl.bufferData(GL.packBuffer, 4 * size.area, nil, GL.streamRead)
      return buffer
    }
  }

  deinit { context.gl.deleteBuffers(2, &buffers) }

  package func start(_ texture: Texture) {
    context.aim(at: texture)
    context.gl.bindBuffer(GL.packBuffer, buffers[started % 2])
    context.gl.readPixels(0, 0, Int32(size.width), Int32(size.height), GL.rgba, GL.byte, nil)
    started += 1
  }

  /// Lends `take` the oldest picture's rows of RGBA. If the GPU fails, the context's `check` says so instead.
  package func finish(_ take: (UnsafeRawPointer) -> Void) {
    context.gl.bindBuffer(GL.packBuffer, buffers[finished % 2])
    finished += 1
    guard let rows = context.gl.mapBufferRange(GL.packBuffer, 0, 4 * size.area, GL.mapRead) else { return }
    take(rows)
    _ = context.gl.unmapBuffer(GL.packBuffer)
  }
}

import PhaseloopBase
import PhaseloopPosix

/// A picture in the GPU's memory. Row 0 is its top.
package final class Texture {
  package enum Format {
    /// 8 or 16 bits a channel.
    case plain, deep
    /// Four 32-bit numbers, to be read one at a time.
    case words
  }

  package let size: PixelSize
  package let format: Format
  let name: UInt32
  let context: GLContext
  private var target: UInt32?

  /// It starts with no certain content.
  package init(_ size: PixelSize, _ format: Format, in context: GLContext) {
    let gl = context.gl
    (self.size, self.format, self.context) = (size, format, context)
    name = gl.name(from: gl.genTextures)
    bindToChange()
    let (storage, layout, scalar) =
      switch format {
      case .plain: (GL.rgba8, GL.rgba, GL.byte)
      case .deep:
        context.hasDeepIntegers ? (GL.rgba16, GL.rgba, GL.short) : (GL.rgba16Float, GL.rgba, GL.halfFloat)
      case .words: (GL.rgba32Integer, GL.rgbaInteger, GL.integer)
      }
    gl.texImage2D(GL.texture, 0, storage, Int32(size.width), Int32(size.height), 0, layout, scalar, nil)
    for key in [GL.minFilter, GL.magFilter] {
      gl.texParameteri(GL.texture, key, Int32(format == .words ? GL.nearest : GL.linear))
    }
    for key in [GL.wrapAcross, GL.wrapDown] { gl.texParameteri(GL.texture, key, Int32(GL.clampToEdge)) }
  }

  package convenience init(_ bitmap: Bitmap, in context: GLContext) {
    self.init(bitmap.size, .plain, in: context)
    bitmap.pixels.withUnsafeBytes { write($0, atRow: 0, size: size) }
  }

  deinit {
    var names = (texture: name, target: target ?? 0)
    context.gl.deleteFramebuffers(1, &names.target)
    context.gl.deleteTextures(1, &names.texture)
  }

  var framebuffer: UInt32 {
    if let target { return target }
    let made = context.gl.name(from: context.gl.genFramebuffers)
    context.gl.bindFramebuffer(GL.framebuffer, made)
    context.gl.framebufferTexture2D(GL.framebuffer, GL.colorAttachment, GL.texture, name, 0)
    target = made
    return made
  }

  /// This leaves the context aimed at it.
  package func clear() {
    context.aim(at: self)
    context.gl.clear(GL.colorBit)
  }

  /// Takes a box, as left, top, right and bottom, from the target that is being drawn into.
  package func copyFromTarget(_ box: SIMD4<Int32>) {
    bindToChange()
    let (width, height) = (min(box.z, Int32(size.width)) - box.x, min(box.w, Int32(size.height)) - box.y)
    context.gl.copyTexSubImage2D(GL.texture, 0, box.x, box.y, box.x, box.y, width, height)
  }

  func write(_ bytes: UnsafeRawBufferPointer, atRow row: Int, size: PixelSize) {
    let start = Host.now
    bindToChange()
    let (layout, scalar) = format == .words ? (GL.rgbaInteger, GL.integer) : (GL.rgba, GL.byte)
    context.gl.texSubImage2D(
      GL.texture, 0, 0, Int32(row), Int32(size.width), Int32(size.height), layout, scalar, bytes.baseAddress)
    context.load.bytes += bytes.count
    context.load.uploading += Host.now - start
  }

  /// No program reads the first unit, so this disturbs none.
  private func bindToChange() {
    context.gl.activeTexture(GL.firstUnit)
    context.gl.bindTexture(GL.texture, name)
  }
}

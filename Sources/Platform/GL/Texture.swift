import PhaseloopBase
import PhaseloopCOpenGL
import PhaseloopPosix

/// A picture in the GPU's memory. Row 0 is its top.
package final class Texture {
  package enum Format {
    /// 8 or 16 bits a channel.
    case plain, deep
    /// Four 32-bit numbers, to be read one at a time.
    case words

    /// How its pixels are sent and fetched.
    var transfer: (layout: GLenum, scalar: GLenum) {
      self == .words
        ? (GLenum(GL_RGBA_INTEGER), GLenum(GL_UNSIGNED_INT)) : (GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE))
    }
  }

  static let kind: GLenum = GLenum(GL_TEXTURE_2D)

  package let size: PixelSize
  package let format: Format
  let name: UInt32
  let context: GLContext
  private var target: UInt32?

  /// It starts with no certain content.
  package init(_ size: PixelSize, _ format: Format, in context: GLContext) {
    let gl = context.gl
    (self.size, self.format, self.context) = (size, format, context)
    name = gl.name(from: gl.glGenTextures)
    bindToChange()
    let (storage, layout, scalar) =
      switch format {
      case .plain: (GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE)
      case .deep where context.hasDeepIntegers: (GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT)
      case .deep: (GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT)
      case .words: (GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT)
      }
    gl.glTexImage2D(
      Self.kind, 0, storage, Int32(size.width), Int32(size.height), 0, GLenum(layout), GLenum(scalar), nil)
    for key in [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER] {
      gl.glTexParameteri(Self.kind, GLenum(key), format == .words ? GL_NEAREST : GL_LINEAR)
    }
    for key in [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T] {
      gl.glTexParameteri(Self.kind, GLenum(key), GL_CLAMP_TO_EDGE)
    }
  }

  package convenience init(_ bitmap: Bitmap, in context: GLContext) {
    self.init(bitmap.size, .plain, in: context)
    bitmap.pixels.withUnsafeBytes { write($0, atRow: 0, size: size) }
  }

  deinit {
    var names = (texture: name, target: target ?? 0)
    context.gl.glDeleteFramebuffers(1, &names.target)
    context.gl.glDeleteTextures(1, &names.texture)
  }

  var framebuffer: UInt32 {
    if let target { return target }
    let made = context.gl.name(from: context.gl.glGenFramebuffers)
    context.gl.glBindFramebuffer(GLenum(GL_FRAMEBUFFER), made)
    context.gl.glFramebufferTexture2D(
      GLenum(GL_FRAMEBUFFER), GLenum(GL_COLOR_ATTACHMENT0), Self.kind, name, 0)
    target = made
    return made
  }

  /// This leaves the context aimed at it.
  package func clear() {
    context.aim(at: self)
    context.gl.glClear(GLbitfield(GL_COLOR_BUFFER_BIT))
  }

  /// Takes a box, as left, top, right and bottom, from the target that is being drawn into.
  package func copyFromTarget(_ box: SIMD4<Int32>) {
    bindToChange()
    let (width, height) = (min(box.z, Int32(size.width)) - box.x, min(box.w, Int32(size.height)) - box.y)
    context.gl.glCopyTexSubImage2D(Self.kind, 0, box.x, box.y, box.x, box.y, width, height)
  }

  func write(_ bytes: UnsafeRawBufferPointer, atRow row: Int, size: PixelSize) {
    let start = Host.now
    bindToChange()
    let (layout, scalar) = format.transfer
    context.gl.glTexSubImage2D(
      Self.kind, 0, 0, Int32(row), Int32(size.width), Int32(size.height), layout, scalar, bytes.baseAddress)
    context.load.bytes += bytes.count
    context.load.uploading += Host.now - start
  }

  /// No program reads the first unit, so this disturbs none.
  private func bindToChange() {
    context.gl.glActiveTexture(GLenum(GL_TEXTURE0))
    context.gl.glBindTexture(Self.kind, name)
  }
}

import PhaseloopBase
import PhaseloopCOpenGL
import PhaseloopPosix

/// An OpenGL context that is current on this thread. No GL library is linked: the calls come from whoever made it.
package final class GLContext {
  package enum Dialect: String, CaseIterable {
    case desktop = "3.3"
    case embedded = "es"

    /// `PHASELOOP_GL` names the only one to try.
    package static var asked: Dialect? { Host.variable("PHASELOOP_GL").flatMap(Dialect.init) }
    package static var candidates: [Dialect] { asked.map { [$0] } ?? allCases }
  }

  package typealias LookUp = @convention(c) (UnsafePointer<CChar>?) -> UnsafeMutableRawPointer?

  /// How what is drawn meets what is there. Colours are premultiplied.
  package enum Mixing {
    case replace, over, screen
    /// Takes away the share of each channel that is drawn.
    case darken
  }

  /// What drawing has cost. The context counts calls and uploads, and whoever draws with it the rest.
  package struct Load {
    package var calls: Int = 0
    package var bytes: Int = 0
    package var uploading: Seconds = 0
    /// The processor's time for binning, sweeping and packing.
    package var preparing: Seconds = 0
    /// The pixels that shaders have run for, and the values that they have read.
    package var fragments: Double = 0
    package var reads: Double = 0
  }

  /// The driver's name for the device.
  package let name: String
  package var load: Load = Load()
  let gl: GLCalls
  let dialect: Dialect
  /// Without 16-bit whole numbers, deep textures hold half floats.
  let hasDeepIntegers: Bool
  let longestSide: Int
  /// Mesa notices a reset only when it is asked.
  private let resetStatus: PFNGLGETGRAPHICSRESETSTATUSPROC?
  /// Kept until the last texture has gone.
  private let owner: AnyObject?

  package init(_ dialect: Dialect, owner: AnyObject? = nil, lookUp: LookUp) throws {
    let gl = loadGLCalls(lookUp)
    guard gl.isLoaded, gl.integer(GL_MAJOR_VERSION) >= 3 else { throw Problem.failure("OpenGL is too old") }
    (self.gl, self.dialect, self.owner) = (gl, dialect, owner)
    name = gl.glGetString(GLenum(GL_RENDERER)).map { String(cString: $0) } ?? ""
    longestSide = gl.integer(GL_MAX_TEXTURE_SIZE)
    hasDeepIntegers =
      dialect == .desktop
      || (0..<gl.integer(GL_NUM_EXTENSIONS)).contains {
        gl.glGetStringi(GLenum(GL_EXTENSIONS), UInt32($0)).map { String(cString: $0) }
          == "GL_EXT_texture_norm16"
      }
    let tellsOfResets = gl.integer(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET
    // A driver that knows nothing of resets has taken the question for an error.
    _ = gl.glGetError()
    let statusCall = "glGetGraphicsResetStatus" + (dialect == .desktop ? "ARB" : "EXT")
    resetStatus =
      tellsOfResets ? unsafeBitCast(lookUp(statusCall), to: PFNGLGETGRAPHICSRESETSTATUSPROC?.self) : nil
    // Shaders make their own corners, so one empty array serves all.
    gl.glBindVertexArray(gl.name(from: gl.glGenVertexArrays))
    gl.glDisable(GLenum(GL_DITHER))
  }

  package var isSoftware: Bool {
    ["llvmpipe", "softpipe", "swrast", "SwiftShader", "software", "Basic Render"].contains(
      where: name.mentions)
  }

  /// Throws if any call has failed since the last check.
  package func check() throws {
    switch resetStatus?() ?? 0 == 0 ? Int32(gl.glGetError()) : GL_CONTEXT_LOST {
    case 0: break
    case GL_OUT_OF_MEMORY: throw Problem.failure("the GPU is out of memory")
    case GL_CONTEXT_LOST: throw Problem.failure("the GPU was reset")
    case let code:
      throw Problem.failure("the GPU refused a picture (OpenGL error 0x\(String(code, radix: 16)))")
    }
  }

  /// The context then does all but make pixels.
  package func skipPixels() { gl.glEnable(GLenum(GL_RASTERIZER_DISCARD)) }

  package func startCounting() { load = Load() }

  /// Waits until all has been drawn.
  package func finish() { gl.glFinish() }

  /// Draws into `target` from now on.
  package func aim(at target: Texture) {
    gl.glBindFramebuffer(GLenum(GL_FRAMEBUFFER), target.framebuffer)
    gl.glViewport(0, 0, Int32(target.size.width), Int32(target.size.height))
  }

  /// Clears the window, and draws into a box of it from now on. That counts from the bottom left.
  package func aimAtWindow(from corner: SIMD2<Int>, size: PixelSize) {
    gl.glBindFramebuffer(GLenum(GL_FRAMEBUFFER), 0)
    gl.glClear(GLbitfield(GL_COLOR_BUFFER_BIT))
    gl.glViewport(Int32(corner.x), Int32(corner.y), Int32(size.width), Int32(size.height))
  }

  /// Draws rectangles of six corners each, which the program tells apart by their numbers. With a `channel`, the others stay.
  package func draw(_ rectangles: Range<Int> = 0..<1, mixing: Mixing = .replace, channel: Int? = nil) {
    (mixing == .replace ? gl.glDisable : gl.glEnable)(GLenum(GL_BLEND))
    let kept = mixing == .over ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE_MINUS_SRC_COLOR
    gl.glBlendFunc(GLenum(mixing == .darken ? GL_ZERO : GL_ONE), GLenum(kept))
    if let channel {
      gl.glColorMask(channel == 0 ? 1 : 0, channel == 1 ? 1 : 0, channel == 2 ? 1 : 0, channel == 3 ? 1 : 0)
    }
    gl.glDrawArrays(GLenum(GL_TRIANGLES), Int32(6 * rectangles.lowerBound), Int32(6 * rectangles.count))
    if channel != nil { gl.glColorMask(1, 1, 1, 1) }
    load.calls += 1
  }
}

extension GLCalls {
  func name(from make: PFNGLGENBUFFERSPROC) -> GLuint {
    var name: GLuint = 0
    make(1, &name)
    return name
  }

  fileprivate func integer(_ key: Int32) -> Int {
    var value: GLint = 0
    glGetIntegerv(GLenum(key), &value)
    return Int(value)
  }
}

import PhaseloopCSDL2

/// An OpenGL context that draws in a window. It is current for as long as this object lasts.
package final class GLSurface {
  private let window: Window
  private var context: SDL_GLContext

  /// With `isEmbedded` it is OpenGL ES 3.0, and otherwise OpenGL 3.3.
  package init(in window: Window, isEmbedded: Bool) throws {
    SDL_GL_SetAttribute(
      SDL_GL_CONTEXT_PROFILE_MASK,
      Int32((isEmbedded ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE).rawValue))
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3)
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, isEmbedded ? 0 : 3)
    // SDL's own renderer may come after this, and reads the same attributes.
    defer { SDL_GL_ResetAttributes() }
    func make(reportingResets: Bool) -> SDL_GLContext? {
      SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, reportingResets ? 1 : 0)
      return SDL_GL_CreateContext(window.handle)
    }
    context = try unwrap(
      make(reportingResets: true) ?? make(reportingResets: false),
      "no driver offers OpenGL 3.3 or OpenGL ES 3.0")
    self.window = window
    synchronize()
  }

  /// Uses another context in place of its own, and owns it from then on. Under EGL, SDL's contexts are EGL's.
  package func adopt(_ other: UnsafeMutableRawPointer) {
    let isCurrent = SDL_GL_MakeCurrent(window.handle, other) == 0
    SDL_GL_DeleteContext(isCurrent ? exchange(&context, with: other) : other)
    synchronize()
  }

  private func synchronize() { SDL_GL_SetSwapInterval(window.kind.isSynchronized ? 1 : 0) }

  deinit { SDL_GL_DeleteContext(context) }

  /// Before the window is made. SDL would be content with 3 bits a channel, and would add a depth buffer.
  static func askForPlainBuffers(withAlpha: Bool) {
    SDL_GL_SetAttribute(SDL_GL_ALPHA_SIZE, withAlpha ? 8 : 0)
    for channel in [SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE] { SDL_GL_SetAttribute(channel, 8) }
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0)
  }

  package static let lookUp: @convention(c) (UnsafePointer<CChar>?) -> UnsafeMutableRawPointer? =
    SDL_GL_GetProcAddress

  package func present() { SDL_GL_SwapWindow(window.handle) }
}

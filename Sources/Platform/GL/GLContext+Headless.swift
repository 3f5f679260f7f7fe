import PhaseloopBase
import PhaseloopCOpenGL

extension GLContext {
  /// One that needs no display, through EGL: on real hardware if there is any, and else on a software driver.
  package static func headless() throws -> GLContext {
    let egl = loadEGL()
    guard egl.isLoaded else {
      throw Problem.failure("EGL is not installed (on Debian: apt install libegl1 libgl1-mesa-dri)")
    }
    var software: UnsafeMutableRawPointer?
    for display in egl.displays {
      guard let context = egl.open(display) else { continue }
      guard context.isSoftware else { return context }
      software = software ?? display
    }
    guard let context = software.flatMap(egl.open) else {
      throw Problem.failure("no driver offers OpenGL 3.3 or OpenGL ES 3.0")
    }
    return context
  }

  /// A context like the current one, which outlives a reset of the GPU and tells of it. SDL asks only GLX for that, and
  /// AMD's driver ends a program that has not asked. Nil unless the current one is EGL's.
  package static func resettableTwin(_ dialect: Dialect) -> UnsafeMutableRawPointer? {
    let egl = loadEGL()
    var (number, count, config): (EGLint, EGLint, EGLConfig?) = (0, 0, nil)
    guard egl.isLoaded, let context = egl.eglGetCurrentContext(), let display = egl.eglGetCurrentDisplay(),
      egl.eglQueryContext(display, context, EGL_CONFIG_ID, &number) == EGL_TRUE,
      egl.eglChooseConfig(display, [EGL_CONFIG_ID, number, EGL_NONE], &config, 1, &count) == EGL_TRUE
    else { return nil }
    return egl.makeContext(dialect, on: display, config: config)
  }
}

// What it makes lasts as long as the process, which makes few.
extension EGL {
  /// One for each device, and then Mesa's own choice.
  fileprivate var displays: [EGLDisplay] {
    let list = unsafeBitCast(eglGetProcAddress("eglQueryDevicesEXT"), to: PFNEGLQUERYDEVICESEXTPROC?.self)
    let open = unsafeBitCast(
      eglGetProcAddress("eglGetPlatformDisplayEXT"), to: PFNEGLGETPLATFORMDISPLAYEXTPROC?.self)
    var devices = [EGLDeviceEXT?](repeating: nil, count: 16)
    var count: EGLint = 0
    _ = list?(EGLint(devices.count), &devices, &count)
    return devices.prefix(Int(count)).compactMap { open?(EGLenum(EGL_PLATFORM_DEVICE_EXT), $0, nil) }
      + [open?(EGLenum(EGL_PLATFORM_SURFACELESS_MESA), nil, nil)].compactMap(\.self)
  }

  /// Makes a context current, in the first dialect that the display has.
  fileprivate func open(_ display: EGLDisplay) -> GLContext? {
    guard eglInitialize(display, nil, nil) == EGL_TRUE else { return nil }
    for dialect in GLContext.Dialect.candidates {
      guard eglBindAPI(EGLenum(dialect == .desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API)) == EGL_TRUE,
        let made = makeContext(dialect, on: display, config: nil),
        eglMakeCurrent(display, nil, nil, made) == EGL_TRUE,
        let context = try? GLContext(
          dialect, lookUp: unsafeBitCast(eglGetProcAddress, to: GLContext.LookUp.self))
      else { continue }
      return context
    }
    return nil
  }

  /// One that tells of resets, if the driver can.
  fileprivate func makeContext(_ dialect: GLContext.Dialect, on display: EGLDisplay, config: EGLConfig?)
    -> EGLContext?
  {
    let (minor, strategy): (EGLint, EGLint) =
      dialect == .desktop
      ? (3, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY)
      : (0, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT)
    let version = [EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, minor]
    return eglCreateContext(display, config, nil, version + [strategy, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE])
      ?? eglCreateContext(display, config, nil, version + [EGL_NONE])
  }
}

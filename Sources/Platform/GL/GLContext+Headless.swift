import PhaseloopBase

extension GLContext {
  /// One that needs no display, through EGL: on real hardware if there is any, and else on a software driver.
  package static func headless() throws -> GLContext {
    guard let egl = EGL() else {
      throw Problem.failure("EGL is not installed (on Debian: apt install libegl1 libgl1-mesa-dri)")
    }
    var software: (() -> GLContext?)?
    for display in egl.displays {
      for dialect in Dialect.candidates {
        let open = {
          egl.makeCurrent(dialect, on: display)
            ? try? GLContext(dialect, owner: egl, lookUp: { egl.lookUp($0) }) : nil
        }
        guard let context = open() else { continue }
        guard context.isSoftware else { return context }
        software = software ?? open
        break
      }
    }
    guard let context = software?() else {
      throw Problem.failure("no driver offers OpenGL 3.3 or OpenGL ES 3.0")
    }
    return context
  }
}

/// What it makes lasts as long as the process, which makes few.
private final class EGL {
  typealias Handle = UnsafeMutableRawPointer?

  let lookUp: @convention(c) (UnsafePointer<CChar>) -> Handle

  init?() {
    guard let library = dlopen("libEGL.so.1", RTLD_NOW), let symbol = dlsym(library, "eglGetProcAddress")
    else { return nil }
    lookUp = unsafeBitCast(symbol, to: (@convention(c) (UnsafePointer<CChar>) -> Handle).self)
  }

  /// One for each device, and then Mesa's own choice.
  var displays: [Handle] {
    let list: (@convention(c) (Int32, UnsafeMutablePointer<Handle>, UnsafeMutablePointer<Int32>) -> UInt32)? =
      find("eglQueryDevicesEXT")
    let open: (@convention(c) (UInt32, Handle, UnsafePointer<Int32>?) -> Handle)? = find(
      "eglGetPlatformDisplayEXT")
    let (ofDevice, surfaceless): (UInt32, UInt32) = (0x313F, 0x31DD)
    var devices = [Handle](repeating: nil, count: 16)
    var count: Int32 = 0
    _ = list?(Int32(devices.count), &devices, &count)
    return devices.prefix(Int(count)).compactMap { open?(ofDevice, $0, nil) }
      + [open?(surfaceless, nil, nil)].compactMap(\.self)
  }

  func makeCurrent(_ dialect: GLContext.Dialect, on display: Handle) -> Bool {
    let initialize: (@convention(c) (Handle, Handle, Handle) -> UInt32)? = find("eglInitialize")
    let bind: (@convention(c) (UInt32) -> UInt32)? = find("eglBindAPI")
    let create: (@convention(c) (Handle, Handle, Handle, UnsafePointer<Int32>) -> Handle)? = find(
      "eglCreateContext")
    let use: (@convention(c) (Handle, Handle, Handle, Handle) -> UInt32)? = find("eglMakeCurrent")
    let (openGL, openGLES): (UInt32, UInt32) = (0x30A2, 0x30A0)
    let (major, minor, end): (Int32, Int32, Int32) = (0x3098, 0x30FB, 0x3038)
    guard initialize?(display, nil, nil) == 1, bind?(dialect == .desktop ? openGL : openGLES) == 1,
      let context = create?(display, nil, nil, [major, 3, minor, dialect == .desktop ? 3 : 0, end])
    else { return false }
    return use?(display, nil, nil, context) == 1
  }

  private func find<Function>(_ name: String) -> Function? {
    lookUp(name).map { unsafeBitCast($0, to: Function.self) }
  }
}

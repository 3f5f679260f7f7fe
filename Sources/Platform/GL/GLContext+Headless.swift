import PhaseloopBase

extension GLContext {
  /// One that needs no display, through EGL: on real hardware if there is any, and else on a software driver.
  package static func headless() throws -> GLContext {
    guard let egl = EGL() else {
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
  package static func resettableTwin(_ dialect: Dialect) -> UnsafeMutableRawPointer? { EGL()?.twin(dialect) }
}

/// What it makes lasts as long as the process, which makes few.
private final class EGL {
  typealias Handle = UnsafeMutableRawPointer?

  /// Of a list of attributes.
  private static let end: Int32 = 0x3038

  private let lookUp: @convention(c) (UnsafePointer<CChar>) -> Handle

  init?() {
    guard let library = dlopen("libEGL.so.1", RTLD_NOW), let symbol = dlsym(library, "eglGetProcAddress")
    else { return nil }
    lookUp = unsafeBitCast(symbol, to: (@convention(c) (UnsafePointer<CChar>) -> Handle).self)
  }

  /// One for each device, and then Mesa's own choice.
  var displays: [UnsafeMutableRawPointer] {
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

  /// Makes a context current, in the first dialect that the display has.
  func open(_ display: Handle) -> GLContext? {
    let initialize: (@convention(c) (Handle, Handle, Handle) -> UInt32)? = find("eglInitialize")
    let bind: (@convention(c) (UInt32) -> UInt32)? = find("eglBindAPI")
    let use: (@convention(c) (Handle, Handle, Handle, Handle) -> UInt32)? = find("eglMakeCurrent")
    let (openGL, openGLES): (UInt32, UInt32) = (0x30A2, 0x30A0)
    guard initialize?(display, nil, nil) == 1 else { return nil }
    for dialect in GLContext.Dialect.candidates where bind?(dialect == .desktop ? openGL : openGLES) == 1 {
      guard let made = makeContext(dialect, on: display, config: nil), use?(display, nil, nil, made) == 1,
        let context = try? GLContext(dialect, owner: self, lookUp: { self.lookUp($0) })
      else { continue }
      return context
    }
    return nil
  }

  func twin(_ dialect: GLContext.Dialect) -> Handle {
    typealias Getter = @convention(c) () -> Handle
    typealias Numbers = UnsafeMutablePointer<Int32>
    let query: (@convention(c) (Handle, Handle, Int32, Numbers) -> UInt32)? = find("eglQueryContext")
    let choose:
      (@convention(c) (Handle, UnsafePointer<Int32>, UnsafeMutablePointer<Handle>, Int32, Numbers) -> UInt32)? =
        find("eglChooseConfig")
    let (context, display): (Getter?, Getter?) = (find("eglGetCurrentContext"), find("eglGetCurrentDisplay"))
    let configKey: Int32 = 0x3028
    var (number, count, config): (Int32, Int32, Handle) = (0, 0, nil)
    guard let context = context?(), let display = display?(),
      query?(display, context, configKey, &number) == 1,
      choose?(display, [configKey, number, Self.end], &config, 1, &count) == 1
    else { return nil }
    return makeContext(dialect, on: display, config: config)
  }

  /// One that tells of resets, if the driver can.
  private func makeContext(_ dialect: GLContext.Dialect, on display: Handle, config: Handle) -> Handle {
    let create: (@convention(c) (Handle, Handle, Handle, UnsafePointer<Int32>) -> Handle)? = find(
      "eglCreateContext")
    let (major, minor, lostOnReset): (Int32, Int32, Int32) = (0x3098, 0x30FB, 0x31BF)
    let strategy: Int32 = dialect == .desktop ? 0x31BD : 0x3138
    let version = [major, 3, minor, dialect == .desktop ? 3 : 0]
    return create?(display, config, nil, version + [strategy, lostOnReset, Self.end])
      ?? create?(display, config, nil, version + [Self.end])
  }

  private func find<Function>(_ name: String) -> Function? {
    lookUp(name).map { unsafeBitCast($0, to: Function.self) }
  }
}

/// The calls that OpenGL 3.3 and OpenGL ES 3.0 have in common, each looked up when it is first used.
final class Functions {
  typealias Naming = @convention(c) (Int32, UnsafeMutablePointer<UInt32>) -> Void
  typealias Logging =
    @convention(c) (UInt32, Int32, UnsafeMutablePointer<Int32>?, UnsafeMutablePointer<UInt8>) -> Void
  typealias Setting = @convention(c) (Int32, Int32, UnsafeRawPointer) -> Void

  typealias Status = @convention(c) () -> UInt32

  lazy var getError: Status = find("glGetError")
  lazy var getString: @convention(c) (UInt32) -> UnsafePointer<CChar>? = find("glGetString")
  lazy var getStringi: @convention(c) (UInt32, UInt32) -> UnsafePointer<CChar>? = find("glGetStringi")
  lazy var getIntegerv: @convention(c) (UInt32, UnsafeMutablePointer<Int32>) -> Void = find("glGetIntegerv")
  lazy var enable: @convention(c) (UInt32) -> Void = find("glEnable")
  lazy var disable: @convention(c) (UInt32) -> Void = find("glDisable")
  lazy var finish: @convention(c) () -> Void = find("glFinish")
  lazy var viewport: @convention(c) (Int32, Int32, Int32, Int32) -> Void = find("glViewport")
  lazy var clear: @convention(c) (UInt32) -> Void = find("glClear")
  lazy var colorMask: @convention(c) (UInt8, UInt8, UInt8, UInt8) -> Void = find("glColorMask")
  lazy var blendFunc: @convention(c) (UInt32, UInt32) -> Void = find("glBlendFunc")
  lazy var drawArrays: @convention(c) (UInt32, Int32, Int32) -> Void = find("glDrawArrays")
  lazy var genVertexArrays: Naming = find("glGenVertexArrays")
  lazy var bindVertexArray: @convention(c) (UInt32) -> Void = find("glBindVertexArray")
  lazy var genTextures: Naming = find("glGenTextures")
  lazy var deleteTextures: Naming = find("glDeleteTextures")
  lazy var activeTexture: @convention(c) (UInt32) -> Void = find("glActiveTexture")
  lazy var bindTexture: @convention(c) (UInt32, UInt32) -> Void = find("glBindTexture")
  lazy var texParameteri: @convention(c) (UInt32, UInt32, Int32) -> Void = find("glTexParameteri")
  lazy var texImage2D:
    @convention(c) (UInt32, Int32, UInt32, Int32, Int32, Int32, UInt32, UInt32, UnsafeRawPointer?) -> Void =
      find("glTexImage2D")
  lazy var texSubImage2D:
    @convention(c) (UInt32, Int32, Int32, Int32, Int32, Int32, UInt32, UInt32, UnsafeRawPointer?) -> Void =
      find("glTexSubImage2D")
  lazy var copyTexSubImage2D:
    @convention(c) (UInt32, Int32, Int32, Int32, Int32, Int32, Int32, Int32) -> Void = find(
      "glCopyTexSubImage2D")
  lazy var genFramebuffers: Naming = find("glGenFramebuffers")
  lazy var deleteFramebuffers: Naming = find("glDeleteFramebuffers")
  lazy var bindFramebuffer: @convention(c) (UInt32, UInt32) -> Void = find("glBindFramebuffer")
  lazy var framebufferTexture2D: @convention(c) (UInt32, UInt32, UInt32, UInt32, Int32) -> Void = find(
    "glFramebufferTexture2D")
  lazy var genBuffers: Naming = find("glGenBuffers")
  lazy var deleteBuffers: Naming = find("glDeleteBuffers")
  lazy var bindBuffer: @convention(c) (UInt32, UInt32) -> Void = find("glBindBuffer")
  lazy var bufferData: @convention(c) (UInt32, Int, UnsafeRawPointer?, UInt32) -> Void = find("glBufferData")
  lazy var readPixels:
    @convention(c) (Int32, Int32, Int32, Int32, UInt32, UInt32, UnsafeMutableRawPointer?) -> Void = find(
      "glReadPixels")
  lazy var mapBufferRange: @convention(c) (UInt32, Int, Int, UInt32) -> UnsafeRawPointer? = find(
    "glMapBufferRange")
  lazy var unmapBuffer: @convention(c) (UInt32) -> UInt8 = find("glUnmapBuffer")
  lazy var createShader: @convention(c) (UInt32) -> UInt32 = find("glCreateShader")
  lazy var shaderSource:
    @convention(c) (UInt32, Int32, UnsafePointer<UnsafePointer<CChar>>, UnsafePointer<Int32>?) -> Void = find(
      "glShaderSource")
  lazy var compileShader: @convention(c) (UInt32) -> Void = find("glCompileShader")
  lazy var getShaderInfoLog: Logging = find("glGetShaderInfoLog")
  lazy var deleteShader: @convention(c) (UInt32) -> Void = find("glDeleteShader")
  lazy var createProgram: @convention(c) () -> UInt32 = find("glCreateProgram")
  lazy var attachShader: @convention(c) (UInt32, UInt32) -> Void = find("glAttachShader")
  lazy var linkProgram: @convention(c) (UInt32) -> Void = find("glLinkProgram")
  lazy var getProgramiv: @convention(c) (UInt32, UInt32, UnsafeMutablePointer<Int32>) -> Void = find(
    "glGetProgramiv")
  lazy var getProgramInfoLog: Logging = find("glGetProgramInfoLog")
  lazy var useProgram: @convention(c) (UInt32) -> Void = find("glUseProgram")
  lazy var getUniformLocation: @convention(c) (UInt32, UnsafePointer<CChar>) -> Int32 = find(
    "glGetUniformLocation")
  lazy var uniform1i: @convention(c) (Int32, Int32) -> Void = find("glUniform1i")
  lazy var uniform1fv: Setting = find("glUniform1fv")
  lazy var uniform2fv: Setting = find("glUniform2fv")
  lazy var uniform4fv: Setting = find("glUniform4fv")

  private let lookUp: (String) -> UnsafeMutableRawPointer?

  init(lookUp: @escaping (String) -> UnsafeMutableRawPointer?) { self.lookUp = lookUp }

  func name(from make: Naming) -> UInt32 {
    var name: UInt32 = 0
    make(1, &name)
    return name
  }

  func integer(_ key: UInt32) -> Int {
    var value: Int32 = 0
    getIntegerv(key, &value)
    return Int(value)
  }

  private func find<Function>(_ name: String) -> Function { unsafeBitCast(lookUp(name), to: Function.self) }
}

/// OpenGL's constants.
enum GL {
  static let triangles: UInt32 = 4
  static let zero: UInt32 = 0
  static let one: UInt32 = 1
  static let oneMinusSourceColor: UInt32 = 0x301
  static let oneMinusSourceAlpha: UInt32 = 0x303
  static let skipPixels: UInt32 = 0x8C89
  static let blend: UInt32 = 0xBE2
  static let dither: UInt32 = 0xBD0
  static let colorBit: UInt32 = 0x4000
  static let renderer: UInt32 = 0x1F01
  static let extensions: UInt32 = 0x1F03
  static let extensionCount: UInt32 = 0x821D
  static let majorVersion: UInt32 = 0x821B
  static let largestTexture: UInt32 = 0xD33
  static let texture: UInt32 = 0xDE1
  static let firstUnit: UInt32 = 0x84C0
  static let minFilter: UInt32 = 0x2801
  static let magFilter: UInt32 = 0x2800
  static let wrapAcross: UInt32 = 0x2802
  static let wrapDown: UInt32 = 0x2803
  static let nearest: UInt32 = 0x2600
  static let linear: UInt32 = 0x2601
  static let clampToEdge: UInt32 = 0x812F
  static let rgba: UInt32 = 0x1908
  static let rgbaInteger: UInt32 = 0x8D99
  static let rgba8: UInt32 = 0x8058
  static let rgba16: UInt32 = 0x805B
  static let rgba16Float: UInt32 = 0x881A
  static let rgba32Integer: UInt32 = 0x8D70
  static let byte: UInt32 = 0x1401
  static let short: UInt32 = 0x1403
  static let integer: UInt32 = 0x1405
  static let halfFloat: UInt32 = 0x140B
  static let framebuffer: UInt32 = 0x8D40
  static let colorAttachment: UInt32 = 0x8CE0
  static let packBuffer: UInt32 = 0x88EB
  static let streamRead: UInt32 = 0x88E1
  static let mapRead: UInt32 = 1
  static let vertexShader: UInt32 = 0x8B31
  static let fragmentShader: UInt32 = 0x8B30
  static let linkStatus: UInt32 = 0x8B82
  static let outOfMemory: UInt32 = 0x505
  static let contextLost: UInt32 = 0x507
  static let resetStrategy: UInt32 = 0x8256
  static let lostOnReset: Int = 0x8252
}

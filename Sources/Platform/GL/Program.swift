import PhaseloopBase
import PhaseloopCOpenGL

/// Two shaders, linked. It lasts as long as its context.
package final class Program {
  private let gl: GLCalls
  private let name: UInt32
  private var locations: [String: Int32] = [:]
  /// The texture unit of each sampler.
  private var units: [String: Int32] = [:]

  /// The sources have no `#version`: that is the dialect's.
  package init(vertex: String, fragment: String, in context: GLContext) throws {
    let gl = context.gl
    (self.gl, name) = (gl, gl.glCreateProgram())
    func log(_ read: PFNGLGETSHADERINFOLOGPROC, of object: UInt32) -> String {
      var bytes = [GLchar](repeating: 0, count: 1024)
      read(object, Int32(bytes.count), nil, &bytes)
      return String(decoding: bytes.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
    }
    var complaints = ""
    for (kind, source) in [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, fragment)] {
      let shader = gl.glCreateShader(GLenum(kind))
      ("#version \(context.dialect == .desktop ? "330 core" : "300 es")\n" + source).withCString {
        gl.glShaderSource(shader, 1, [$0], nil)
      }
      gl.glCompileShader(shader)
      complaints += log(gl.glGetShaderInfoLog, of: shader)
      gl.glAttachShader(name, shader)
      gl.glDeleteShader(shader)
    }
    gl.glLinkProgram(name)
    var isLinked: Int32 = 0
    gl.glGetProgramiv(name, GLenum(GL_LINK_STATUS), &isLinked)
    guard isLinked != 0 else {
      throw Problem.failure("the GPU refused a shader: " + complaints + log(gl.glGetProgramInfoLog, of: name))
    }
  }

  /// Call it before setting uniforms, and drawing.
  package func use() { gl.glUseProgram(name) }

  package func set(_ uniform: String, _ value: Int) { gl.glUniform1i(location(uniform), Int32(value)) }
  package func set(_ uniform: String, _ value: Bool) { set(uniform, value ? 1 : 0) }
  package func set(_ uniform: String, _ value: Float) { set(uniform, [value]) }
  package func set(_ uniform: String, _ values: [Float]) {
    gl.glUniform1fv(location(uniform), Int32(values.count), values)
  }
  package func set(_ uniform: String, _ value: SIMD2<Float>) {
    gl.glUniform2f(location(uniform), value.x, value.y)
  }
  package func set(_ uniform: String, _ value: SIMD4<Float>) {
    gl.glUniform4f(location(uniform), value.x, value.y, value.z, value.w)
  }
  package func set(_ uniform: String, _ size: PixelSize) { set(uniform, SIMD2<Float>(size.sides)) }

  /// Nil is for a sampler that will not be read.
  package func set(_ uniform: String, _ texture: Texture?) {
    let unit = units[uniform] ?? Int32(units.count + 1)
    units[uniform] = unit
    gl.glActiveTexture(GLenum(GL_TEXTURE0 + unit))
    gl.glBindTexture(Texture.kind, texture?.name ?? 0)
    gl.glUniform1i(location(uniform), unit)
  }

  private func location(_ uniform: String) -> Int32 {
    if let known = locations[uniform] { return known }
    let found = gl.glGetUniformLocation(name, uniform)
    locations[uniform] = found
    return found
  }
}

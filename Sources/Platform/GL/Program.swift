import PhaseloopBase

/// Two shaders, linked. It lasts as long as its context.
package final class Program {
  private let gl: Functions
  private let name: UInt32
  private var locations: [String: Int32] = [:]
  /// The texture unit of each sampler.
  private var units: [String: Int32] = [:]

  /// The sources have no `#version`: that is the dialect's.
  package init(vertex: String, fragment: String, in context: GLContext) throws {
    let gl = context.gl
    (self.gl, name) = (gl, gl.createProgram())
    func log(_ read: Functions.Logging, of object: UInt32) -> String {
      var bytes = [UInt8](repeating: 0, count: 1024)
      read(object, Int32(bytes.count), nil, &bytes)
      return String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self)
    }
    var complaints = ""
    for (kind, source) in [(GL.vertexShader, vertex), (GL.fragmentShader, fragment)] {
      let shader = gl.createShader(kind)
      ("#version \(context.dialect == .desktop ? "330 core" : "300 es")\n" + source).withCString {
        gl.shaderSource(shader, 1, [$0], nil)
      }
      gl.compileShader(shader)
      complaints += log(gl.getShaderInfoLog, of: shader)
      gl.attachShader(name, shader)
      gl.deleteShader(shader)
    }
    gl.linkProgram(name)
    var isLinked: Int32 = 0
    gl.getProgramiv(name, GL.linkStatus, &isLinked)
    guard isLinked != 0 else {
      throw Problem.failure("the GPU refused a shader: " + complaints + log(gl.getProgramInfoLog, of: name))
    }
  }

  /// Call it before setting uniforms, and drawing.
  package func use() { gl.useProgram(name) }

  package func set(_ uniform: String, _ value: Int) { gl.uniform1i(location(uniform), Int32(value)) }
  package func set(_ uniform: String, _ value: Bool) { set(uniform, value ? 1 : 0) }
  package func set(_ uniform: String, _ value: Float) { set(uniform, [value]) }
  package func set(_ uniform: String, _ values: [Float]) {
    gl.uniform1fv(location(uniform), Int32(values.count), values)
  }
  package func set(_ uniform: String, _ value: SIMD2<Float>) { gl.uniform2fv(location(uniform), 1, [value]) }
  package func set(_ uniform: String, _ value: SIMD4<Float>) { gl.uniform4fv(location(uniform), 1, [value]) }
  package func set(_ uniform: String, _ size: PixelSize) { set(uniform, SIMD2<Float>(size.sides)) }

  /// Nil is for a sampler that will not be read.
  package func set(_ uniform: String, _ texture: Texture?) {
    let unit = units[uniform] ?? Int32(units.count + 1)
    units[uniform] = unit
    gl.activeTexture(GL.firstUnit + UInt32(unit))
    gl.bindTexture(GL.texture, texture?.name ?? 0)
    gl.uniform1i(location(uniform), unit)
  }

  private func location(_ uniform: String) -> Int32 {
    if let known = locations[uniform] { return known }
    let found = gl.getUniformLocation(name, uniform)
    locations[uniform] = found
    return found
  }
}

import PhaseloopBase
import PhaseloopGL
import PhaseloopPosix

/// A context with the renderer's shaders in it. All that is drawn with it must be drawn on the thread that made it.
package final class GPU {
  /// How `copy.frag` treats alpha.
  enum Alpha: Int { case asItIs, premultiplied, straight }

  package let context: GLContext
  let shape: Program
  let ground: Program
  let stamp: Program
  let collect: Program
  let shrink: Program
  let blur: Program
  let halo: Program
  let finish: Program
  let carry: Program
  let settle: Program
  let puff: Program
  let solids: Program
  private let copy: Program

  package init(_ context: GLContext) throws {
    typealias Files = PackageResources
    self.context = context
    shape = try context.program(Files.shape_frag, vertex: Files.shape_vert)
    ground = try context.program(Files.light_glsl, Files.ground_frag)
    stamp = try context.program(Files.light_glsl, Files.stamp_frag)
    collect = try context.program(Files.light_glsl, Files.collect_frag)
    shrink = try context.program(Files.shrink_frag)
    blur = try context.program(Files.blur_frag)
    halo = try context.program(Files.halo_frag)
    finish = try context.program(Files.light_glsl, Files.finish_frag)
    carry = try context.program(Files.drift_glsl, Files.carry_frag)
    settle = try context.program(Files.drift_glsl, Files.settle_frag)
    puff = try context.program(Files.puff_frag, vertex: Files.puff_vert)
    solids = try context.program(Files.solids_frag)
    copy = try context.program(Files.copy_frag)
  }

  func texture(_ size: PixelSize, _ format: Texture.Format = .deep) -> Texture {
    Texture(size, format, in: context)
  }

  func prepare<Result>(_ body: () -> Result) -> Result {
    let start = Host.now
    defer { context.load.preparing += Host.now - start }
    return body()
  }

  /// Runs a program over all of a target. Each pixel `reads` so many values.
  func fill(_ target: Texture, with program: Program, reads: Int, _ setUp: (Program) -> Void) {
    context.aim(at: target)
    program.use()
    program.set("size", target.size)
    setUp(program)
    context.draw()
    context.load.fragments += Double(target.size.area)
    context.load.reads += Double(target.size.area * reads)
  }

  func shrink(_ source: Texture, by factor: Int, into target: Texture) {
    fill(target, with: shrink, reads: factor * factor) {
      $0.set("source", source)
      $0.set("factor", factor)
    }
  }

  /// Into whatever the context is aimed at. `placing` is a factor and a shift, in the source's widths and heights.
  func copy(_ source: Texture, placing: SIMD4<Float> = [1, 1, 0, 0], alpha: Alpha = .asItIs) {
    copy.use()
    copy.set("source", source)
    copy.set("placing", placing)
    copy.set("alpha", alpha.rawValue)
    context.draw()
    context.load.fragments += Double(source.size.area)
    context.load.reads += Double(source.size.area)
  }

  /// Lends `take` a texture's rows, as bytes of RGBA. This waits for the GPU.
  func fetch(_ source: Texture, alpha: Alpha = .asItIs, _ take: (UnsafeRawPointer) -> Void) {
    let plain = texture(source.size, .plain)
    context.aim(at: plain)
    copy(source, alpha: alpha)
    Readback.fetch(plain, take)
  }
}

extension GLContext {
  /// From the files that make up its fragment shader.
  func program(_ fragment: [UInt8]..., vertex: [UInt8] = PackageResources.whole_vert) throws -> Program {
    try Program(
      vertex: String(decoding: PackageResources.common_glsl + vertex, as: UTF8.self),
      fragment: String(decoding: PackageResources.common_glsl + fragment.joined(), as: UTF8.self), in: self)
  }
}

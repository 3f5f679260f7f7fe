import PhaseloopBase
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPosix
import PhaseloopRaster

/// What `--renderer` says.
package enum RendererChoice: String, CaseIterable {
  case auto, cpu, gpu

  /// For drawing with no window. That stays on the processor unless it is asked not to, so that its pixels are the same
  /// on every machine.
  package func headlessGPU() throws -> GPU? {
    self == .gpu ? try reporting(at: "--renderer gpu") { try GPU(checked: .headless()) } : nil
  }
}

extension GPU {
  /// Throws unless a test picture comes out as the processor's does.
  package convenience init(checked context: GLContext) throws {
    try self.init(context)
    try check {
      Rasterizer(size: $0, format: .rgba, smoke: Smoke(isCoarse: true), pool: WorkerPool(threadCount: 1))
    }
  }
}

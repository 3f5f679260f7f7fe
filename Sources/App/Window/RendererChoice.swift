import PhaseloopGL
import PhaseloopGPU
import PhaseloopPosix
import PhaseloopRaster

/// What `--renderer` says.
package enum RendererChoice: String, CaseIterable {
  case auto, cpu, gpu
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

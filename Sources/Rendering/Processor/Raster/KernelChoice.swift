import PhaseloopCLanes
import PhaseloopKernel
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

#if canImport(PhaseloopKernelAVX2)
  import PhaseloopKernelAVX2
#endif

/// With `PHASELOOP_PORTABLE` set, the loops built for any processor are used even where faster ones would run.
let chosenKernel: (kernel: any TileKernel, name: String) = {
  #if canImport(PhaseloopKernelAVX2)
    if Host.variable("PHASELOOP_PORTABLE") == nil, lanes_processor_has_avx2() {
      return (PhaseloopKernelAVX2.VectorKernel(), "AVX2")
    }
  #endif
  return (PhaseloopKernel.VectorKernel(), "portable")
}()

extension FlashFilter {
  package convenience init(isTransparent: Bool, pool: WorkerPool) {
    self.init(isTransparent: isTransparent, kernel: chosenKernel.kernel, pool: pool)
  }
}

import PhaseloopBase
import PhaseloopGL
import PhaseloopPainting

/// Makes the halo around a picture's light, on the grids that the processor uses.
struct GlowPass {
  private let gpu: GPU
  private let plan: GlowPlan
  /// Each blur goes there and back between two grids.
  private let fine: (Texture, Texture)
  private let coarse: (Texture, Texture)

  init(size: PixelSize, on gpu: GPU) {
    self.gpu = gpu
    plan = GlowPlan(for: size)
    let small = PixelSize(
      width: plan.cells.width / GlowPlan.coarseness, height: plan.cells.height / GlowPlan.coarseness)
    fine = (gpu.texture(plan.cells), gpu.texture(plan.cells))
    coarse = (gpu.texture(small), gpu.texture(small))
  }

  var halo: Texture { fine.1 }
  /// The share of the halo's width and height that one pixel is.
  var scale: SIMD2<Float> { 1 / (SIMD2(plan.cells.sides) * Float(plan.cellSize)) }

  /// `showLight` sets what `light.glsl` needs, and that `reads` so many values a pixel.
  func spread(strength: Float, reads: Int, showLight: (Program) -> Void) {
    gpu.fill(fine.0, with: gpu.collect, reads: reads * plan.cellSize * plan.cellSize) {
      showLight($0)
      $0.set("cellSize", plan.cellSize)
    }
    gpu.shrink(fine.0, by: GlowPlan.coarseness, into: coarse.0)
    blur(fine, with: plan.tightWeights)
    blur(coarse, with: plan.wideWeights)
    gpu.fill(halo, with: gpu.halo, reads: 2) {
      $0.set("tight", fine.0)
      $0.set("wide", coarse.0)
      $0.set("glow", strength)
    }
  }

  private func blur(_ grids: (Texture, Texture), with weights: [Float]) {
    for (source, target, axis) in [(grids.0, grids.1, SIMD2<Float>(0, 1)), (grids.1, grids.0, SIMD2(1, 0))] {
      gpu.fill(target, with: gpu.blur, reads: weights.count) {
        $0.set("source", source)
        $0.set("axis", axis)
        $0.set("radius", weights.count / 2)
        $0.set("weights", Array(weights[(weights.count / 2)...]))
      }
    }
  }
}

import PhaseloopBase
import PhaseloopGL
import PhaseloopPainting

/// Draws on a GPU what `Rasterizer` draws on the processor. The stages are: the ground, the lit shapes, the glow, the
/// finish, and the overlay. It reports no failure itself; the context's `check` does.
package final class GPUPainter: Painter {
  package let size: PixelSize
  package let gpu: GPU
  package let scales: Scales
  package var smokeOpacity: Float = 1

  private let isTransparent: Bool
  private let ownSmoke: GPUSmoke
  private let shapes: ShapePass
  /// The ground and what is lit, in enough bits for faint light to add up.
  private let picture: Texture
  private var finished: Texture
  private var calmed: Texture?
  // These are made when they are first needed.
  private lazy var backdrop: Texture = gpu.texture(size)
  private lazy var displayShapes: ShapePass = ShapePass(
    size: size, isTransparent: false, budget: .live, on: gpu)
  private lazy var glow: GlowPass = GlowPass(size: size, on: gpu)
  private lazy var output: Texture = gpu.texture(size, .plain)
  private lazy var readback: Readback = Readback(size: size, in: gpu.context)
  /// Nil while the picture has none.
  private var trails: (now: Texture, next: Texture)?

  package init(
    size: PixelSize, isTransparent: Bool = false, budget: WorkBudget = .live, smoke: GPUSmoke, on gpu: GPU
  ) {
    (self.size, self.isTransparent, ownSmoke, self.gpu) = (size, isTransparent, smoke, gpu)
    shapes = ShapePass(size: size, isTransparent: isTransparent, budget: budget, on: gpu)
    scales = Scales(size: size, budget: budget, isSmooth: true)
    picture = gpu.texture(size)
    finished = gpu.texture(size, .plain)
  }

  package var format: PixelFormat { isTransparent ? .transparent : .rgba }
  package var isThinned: Bool { shapes.isThinned }
  package var smoke: any SmokeLayer { ownSmoke }

  package func stamp(_ list: DrawList, step: TrailStep) {
    ownSmoke.advance(to: list, steps: step.smokeSteps)
    guard list.light.trails > 0 else {
      trails = nil
      return
    }
    shapes.load(list, keepsImages: true)
    stampTrail(drawLight(list, step: step, smokeOpacity: 0), step: step)
  }

  /// The picture stays on the GPU, to be presented or fetched.
  package func draw(_ list: DrawList, step: TrailStep) {
    ownSmoke.advance(to: list, steps: step.smokeSteps)
    ownSmoke.glimpse(list, steps: step.smokeAhead)
    shapes.load(list)
    let light = drawLight(
      list, step: step, smokeOpacity: min(1, (list.light.flow?.presence ?? 0) * smokeOpacity))
    let isGlowing = list.light.glow > 0
    if isGlowing { glow.spread(strength: list.light.glow, reads: light.reads + 1, showLight: light.show) }
    // Once it is deep it stays so, or every fade of a notice would make two textures.
    if shapes.hasFaintOverlay, finished.format == .plain { finished = gpu.texture(size) }
    gpu.fill(finished, with: gpu.finish, reads: light.reads + (isGlowing ? 2 : 1)) {
      light.show($0)
      $0.set("isGlowing", isGlowing)
      $0.set("halo", isGlowing ? glow.halo : nil)
      if isGlowing { $0.set("haloScale", glow.scale) }
      $0.set("isFolded", list.fold != nil)
      $0.set("apex", SIMD2<Float>(size.apex(of: list.fold ?? .zero)))
    }
    shapes.draw(.overlay, on: finished)
    stampTrail(light, step: step)
  }

  package func draw(_ list: DrawList, step: TrailStep, into frame: FrameBuffer) {
    draw(list, step: step)
    // A frame may be on its way to a stream, so this one comes by itself.
    Readback.fetch(converted(), frame.load)
  }

  /// Adds the on-screen display to the last picture, after that has been fetched without it.
  package func draw(display: DrawList) {
    displayShapes.load(display)
    displayShapes.draw(.overlay, on: finished)
  }

  /// Passes the last picture through a filter, with the display if that has been drawn.
  package func calm(with filter: GPUFlashFilter, at time: Seconds) {
    calmed = filter.calm(finished, at: time)
  }

  /// Shows the last picture in a box of the window, which counts from the bottom left.
  package func present(from corner: SIMD2<Int>, size: PixelSize) {
    gpu.context.aimAtWindow(from: corner, size: size)
    gpu.copy(calmed ?? finished, placing: [1, -1, 0, 1], alpha: .premultiplied)
  }

  /// The last picture comes over while the next is drawn. No more than two may be on their way.
  package func startFetching() { readback.start(converted()) }

  /// Takes the oldest, in RGBA.
  package func finishFetching(into frame: FrameBuffer) { readback.finish(frame.load) }

  private func converted() -> Texture {
    gpu.context.aim(at: output)
    gpu.copy(finished, alpha: isTransparent ? .straight : .asItIs)
    return output
  }

  /// Draws the ground and the lit plane.
  private func drawLight(_ list: DrawList, step: TrailStep, smokeOpacity: Float) -> LightInputs {
    if list.light.trails <= 0 {
      trails = nil
    } else if trails == nil {
      trails = (gpu.texture(size), gpu.texture(size))
      trails?.now.clear()
    }
    var light = LightInputs(size: size, background: isTransparent ? nil : list.background)
    if shapes.has(.backdrop) {
      gpu.fill(backdrop, with: gpu.ground, reads: 0, light.show)
      shapes.draw(.backdrop, on: backdrop)
      light.backdrop = backdrop
    }
    if smokeOpacity > 0 {
      light.smoke = ownSmoke.view(for: size).map { ($0.texture, $0.scale, smokeOpacity) }
    }
    gpu.fill(picture, with: gpu.ground, reads: light.reads, light.show)
    shapes.draw(.lit, on: picture)
    light.picture = picture
    light.trail = trails.map { ($0.now, Float(step.fade(of: list.light)) / 0xFF00) }
    return light
  }

  private func stampTrail(_ light: LightInputs, step: TrailStep) {
    guard step.isStamp, let (now, next) = trails else { return }
    gpu.fill(next, with: gpu.stamp, reads: light.reads + 1, light.show)
    trails = (next, now)
  }
}

/// The uniforms of `light.glsl`.
private struct LightInputs {
  let size: PixelSize
  let background: Gradient?
  var backdrop: Texture?
  var smoke: (texture: Texture, scale: SIMD2<Float>, opacity: Float)?
  var picture: Texture?
  var trail: (texture: Texture, fade: Float)?

  /// For each pixel, beside the picture.
  var reads: Int { (backdrop == nil ? 0 : 1) + (smoke == nil ? 0 : 1) + (trail == nil ? 0 : 1) }

  func show(_ program: Program) {
    program.set("pictureSize", size)
    program.set("top", background?.top.overBlack.rgba ?? .zero)
    program.set("bottom", background?.bottom.overBlack.rgba ?? .zero)
    program.set("hasBackdrop", backdrop != nil)
    program.set("backdrop", backdrop)
    program.set("smoke", smoke?.texture)
    program.set("smokeScale", smoke?.scale ?? .zero)
    program.set("smokeOpacity", smoke?.opacity ?? 0)
    program.set("picture", picture)
    program.set("hasTrail", trail != nil)
    program.set("trail", trail?.texture)
    program.set("fade", trail?.fade ?? 0)
  }
}

import PhaseloopBase

/// Turns a stage into a draw list. It only reads the stage, and keeps its working memory, so a steady frame
/// allocates nothing.
package struct StageTracer {
  /// An echo fades out over this last share of its life.
  private static let echoFade: Double = 0.2
  /// It fades in over the time to the next birth, or this if that is less, so that no birth shows as a flicker.
  private static let echoOnset: Seconds = 0.08
  /// How much a full swell adds to the glow, as a share of it.
  private static let glowSwell: Double = 0.5

  private let budget: WorkBudget
  private var copies: CopyTracer = CopyTracer()
  private var field: FieldTracer = FieldTracer()
  /// The last pictures that palettes were found in.
  private var pictured: [(bitmap: Bitmap, palette: Palette)] = []
  private var now: Instant = Instant()
  private var present: Variables = Variables()

  /// Without `artwork`, text and images are left out.
  package init(artwork: Sleeve?, budget: WorkBudget = .live, workers: (any Workers)? = nil) {
    self.budget = budget
    copies.pen.sleeve = artwork
    copies.pen.plotter.sampler.workers = workers
  }

  /// Whether the last stage was drawn in a palette.
  var usedPalette: Bool { copies.pen.palette.isOn }

  /// Draws the stage as it is `fraction` of the way through its last tick. For an overlay, `ground` is one that it was
  /// not made for.
  package mutating func trace(
    _ stage: Stage, at fraction: Double, size: PixelSize, isTransparent: Bool = false,
    over ground: Gradient? = nil, into list: inout DrawList
  ) {
    swap(&copies.pen.list, &list)
    defer { swap(&copies.pen.list, &list) }
    now.inputs.assign(from: stage.previous, to: stage.current, fraction: fraction)
    now = stage.instant(at: fraction, inputs: now.inputs)
    present = stage.variables(at: now)
    present[.aspect] = Double(size.width) / Double(size.height)
    present[.cover] = copies.pen.sleeve?.hasCover == true ? 1 : 0
    begin(stage.scene, size: size)
    // Text with a plate of its own stays as it is.
    if let ground, !stage.scene.layers.contains(where: \.isPlate) { copies.pen.palette.lay(over: ground) }
    copies.pen.charts.prepare(stage, at: fraction, inputs: now.inputs, variables: present)
    if !isTransparent { traceBackdrop(stage.scene.background) }

    let layers = stage.scene.layers
    let firstLit = layers.firstIndex(where: \.isLit) ?? 0
    let lastLit = layers.lastIndex(where: \.isLit) ?? -1
    for index in layers.indices {
      copies.beginLayer(on: index < firstLit ? .backdrop : index > lastLit ? .overlay : .lit)
      let first = copies.pen.list.items.count
      traceLayer(index, of: stage, at: fraction)
      guard let level = stage.layerLevels[index] else { continue }
      for item in first..<copies.pen.list.items.count {
        copies.pen.list.items[item].paint.alpha *= Float(level)
      }
    }
  }

  private mutating func begin(_ scene: Scene, size: PixelSize) {
    func number(_ parameter: Parameter) -> Double {
      let index = scene.settings.declaredIndex(of: parameter)
      return now.inputs.value(of: scene.settings.drives[index], slot: index, present)
    }
    copies.pen.palette = PaletteMix(for: scene, listed: ownPalette(of: scene), valueOf: number)
    copies.pen.allowance = budget.points
    copies.pen.plotter.effort = CurveMender.effortPerFrame

    copies.pen.list.reset(size: size)
    let trails = Float(number(Scene.trails))
    // Trails only ever lighten, so in ink they are smoke in still air.
    let flows = scene.flow != nil || (trails > 0 && copies.pen.palette.inkiness > 0.5)
    copies.pen.list.light = Light(
      glow: Float(min(1, number(Scene.glow) * (1 + Self.glowSwell * now.inputs.swell))),
      trails: flows ? 0 : trails, flow: flows ? Flow(life: trails, pace: Float(1 - now.inputs.brake)) : nil)
    if let flow = scene.flow, trails > 0 { field.trace(flow, present, into: &copies.pen.list) }
    if case .numbers(let frame) = scene.settings[Scene.captions] {
      copies.pen.list.captionFrame = SIMD4(frame)
    }
    copies.pen.list.background = copies.pen.palette.background
  }

  private mutating func ownPalette(of scene: Scene) -> Palette? {
    guard case .picture(let path) = scene.ownPalette,
      let bitmap = copies.pen.sleeve?.image(at: path, size: Palette.sampleSize, covering: false)
    else { return scene.listedPalette }
    if let known = pictured.first(where: { $0.bitmap === bitmap }) { return known.palette }
    pictured = pictured.suffix(SceneMixer.mostOutgoing + 1) + [(bitmap, Palette(picture: bitmap))]
    return pictured.last?.palette
  }

  private mutating func traceBackdrop(_ background: Background) {
    guard !background.image.isEmpty,
      let bitmap = copies.pen.sleeve?.image(at: background.image, size: copies.pen.list.size, covering: true)
    else { return }
    let stops = copies.pen.list.addStop(.white)
    let paint = Paint(stops: stops, alpha: Float(background.imageAlpha), plane: .backdrop)
    let size = copies.pen.list.size
    let zoom = Float(bitmap.zoom(to: size, covering: true))
    let spare = SIMD2<Float>(size.sides) - SIMD2<Float>(bitmap.size.sides) * zoom
    var placed = PlacedImage(bitmap, origin: spare / 2)
    placed.xAxis *= zoom
    placed.yAxis *= zoom
    copies.pen.list.add(placed, paint: paint)
  }

  private mutating func traceLayer(_ index: Int, of stage: Stage, at fraction: Double) {
    let cast = stage.casts[index]
    let births = cast.echoes.count / cast.copies.count
    let isOldestFirst =
      stage.scene.layers[index].settings.choice(Layer.echoOrder, or: EchoOrder.behind) == .behind
    // The layer itself is the newest of its births.
    for step in 0...births {
      let birth = isOldestFirst ? step : births - step
      // A fill between strokes joins a layer's copies or, if it has only one, its echoes.
      if cast.copies.count > 1 { copies.pen.forgetStrokes() }
      if birth < births {
        let echoes = cast.echoes.dropFirst(birth * cast.copies.count).prefix(cast.copies.count)
        traceEchoes(echoes, ofLayer: index, on: stage, at: fraction)
      } else {
        copies.trace(
          cast.copies[...], of: stage, at: fraction, inputs: now.inputs, variables: present, presence: 1)
      }
    }
  }

  /// They are traced as their layer would have been at their birth, but for `age`, `now(…)` and some dials.
  private mutating func traceEchoes(
    _ echoes: ArraySlice<Entity>, ofLayer layer: Int, on stage: Stage, at fraction: Double
  ) {
    guard let birth = echoes.first.flatMap({ stage.world.echoes[$0] })?.birth else { return }
    let seconds = now.time - birth.time
    let age = seconds / stage.casts[layer].echoLife
    let onset = min(Self.echoOnset, 1 / stage.birthGrid(ofLayer: layer).rate)
    let presence = min(1, seconds / onset) * ease((1 - age) / Self.echoFade)
    guard presence > 1e-5 else { return }
    var variables = stage.variables(at: birth)
    (variables.isEcho, variables.present) = (true, present.readings)
    variables[.age] = age
    variables[.aspect] = present[.aspect]
    variables[.cover] = present[.cover]
    for (index, parameter) in stage.scene.dials.enumerated() where parameter.dial?.movesAllEchoes == true {
      variables.readings.dials[index] = present.readings.dials[index]
    }
    copies.trace(
      echoes, of: stage, at: fraction, inputs: birth.inputs, variables: variables, presence: presence)
  }
}

extension Layer {
  fileprivate var isPlate: Bool { settings.choice(Layer.fill, or: Fill.none) != .none }
  /// Text and images under or over all else stay out of glow and trails, unless they ask for them.
  var isLit: Bool { !shape.isArtwork || settings.flag(ImageShape.lit) }
}

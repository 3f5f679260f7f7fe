import PhaseloopBase

/// Turns a stage into a draw list. It only reads the stage, and keeps its working memory, so a steady frame allocates nothing.
package struct StageTracer {
  private var pen: Pen = Pen()
  private var values: Values = Values()
  private var colors: [Color] = []

  /// Without `artwork`, text and images are left out.
  package init(artwork: (any ArtworkSource)?) { pen.artwork = artwork }

  /// Draws the stage as it is `fraction` of the way through its last tick.
  package mutating func trace(
    _ stage: Stage, at fraction: Double, size: PixelSize, isTransparent: Bool = false,
    into list: inout DrawList
  ) {
    swap(&pen.list, &list)
    defer { swap(&pen.list, &list) }
    pen.list.reset(size: size)
    pen.allowance = DrawList.mostVertices
    pen.sound = stage.current.sound

    let palette = PaletteMix(position: stage.number(Scene.palette, at: fraction))
    let glow: Double = stage.number(Scene.glow, at: fraction)
    pen.list.glow = Float(min(1, glow * (1 + 0.5 * mix(stage.previous.swell, stage.current.swell, fraction))))
    pen.list.trails = Float(stage.number(Scene.trails, at: fraction))
    pen.list.background = palette.background(stage.scene.background.gradient)
    if !isTransparent { traceBackdrop(stage.scene.background) }

    let layers: [Layer] = stage.scene.layers
    let firstLit: Int = layers.firstIndex(where: \.isLit) ?? 0
    let lastLit: Int = layers.lastIndex(where: \.isLit) ?? -1
    for entity in stage.copies where pen.allowance > 0 {
      guard let copy = stage.world.copies[entity], let tint = stage.world.tints[entity] else { continue }
      if copy.index == 0 {
        for image in pen.previousStrokes.indices { pen.previousStrokes[image] = 0..<0 }
      }
      pen.plane = copy.layer < firstLit ? .backdrop : copy.layer > lastLit ? .overlay : .lit
      values.load(entity, of: stage, at: fraction, aspect: Double(size.width) / Double(size.height))
      let shape: any Shape = layers[copy.layer].shape
      loadColors(tint, shape: shape, palette: palette)
      traceCrossFading(copy, shape: shape, from: 0, weight: 1)
    }
  }

  private mutating func traceBackdrop(_ background: Background) {
    guard !background.image.isEmpty,
      let bitmap = pen.artwork?.image(at: background.image, size: pen.list.size, covering: true)
    else { return }
    let stops: Range<Int> = pen.list.addStops(CollectionOfOne(.white))
    pen.list.add(
      PlacedImage(bitmap, origin: .zero),
      paint: Paint(stops: stops, alpha: Float(background.imageAlpha), plane: .backdrop))
  }

  private mutating func loadColors(_ tint: Tint, shape: any Shape, palette: PaletteMix) {
    colors.removeAll(keepingCapacity: true)
    if let given = tint.colors {
      colors += given
    } else {
      colors.append(shape.color(values))
    }
    if !shape.isArtwork { palette.recolor(&colors) }
    pen.ramp = Pen.Ramp(
      stops: pen.list.addStops(colors), axis: tint.axis,
      shift: flooredRemainder(values.colorShift, 2))
    pen.ink.blend = tint.blend
  }

  /// While a whole-number parameter is between two values, both figures are drawn, and cross-fade.
  private mutating func traceCrossFading(
    _ copy: Copy, shape: any Shape, from start: Int, weight: Double
  ) {
    let parameters: [Parameter] = shape.parameters
    for index in start..<parameters.count where parameters[index].motion?.grain == .crossFaded {
      let value: Double = values[parameters[index]]
      let whole: Double = value.rounded(.down)
      guard value != whole else { continue }
      let share: Double = ease((value - whole) * 1.5 - 0.25)
      for step in 0...1 where share != Double(1 - step) {
        values[parameters[index]] = whole + Double(step)
        traceCrossFading(
          copy, shape: shape, from: index + 1, weight: weight * (step == 0 ? 1 - share : share))
      }
      values[parameters[index]] = value
      return
    }
    traceStrokes(copy, shape: shape, weight: weight)
  }

  private mutating func traceStrokes(_ copy: Copy, shape: any Shape, weight: Double) {
    let placement = Placement(values, size: pen.list.size)
    for index in 0..<shape.strokeCount(values) where pen.allowance > 0 {
      var style = Style(alpha: values.alpha, lineWidth: values.lineWidth)
      shape.style(&style, ofStroke: index, values)
      if style.color == nil, colors.count == 1 || pen.ramp.axis == .copies {
        let position = style.position ?? Double(copy.index) / Double(max(1, copy.count - 1))
        style.color = colors.color(at: pen.ramp.shade(position))
      }
      pen.placement = placement
      pen.fade = values[Layer.fade]
      pen.ink.alpha = style.alpha * weight
      pen.ink.lineWidth = style.lineWidth
      pen.ink.color = style.color
      pen.allowance -= 16
      shape.draw(stroke: index, values, with: &pen)
    }
  }
}

extension Layer {
  /// Text and images under or over all else stay out of glow and trails, unless they ask for them.
  fileprivate var isLit: Bool { !shape.isArtwork || settings.flag(ImageShape.lit) }
}

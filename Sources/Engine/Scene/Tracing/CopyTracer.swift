import PhaseloopBase

/// Traces one entity after another: works out its values and colours, and has its shape draw with the pen.
struct CopyTracer {
  var pen: Pen = Pen()
  private var values: Values = Values()
  private var colors: [Color] = []
  /// Whether the layer's other copies and echoes can share the `colors`.
  private var areColorsShared: Bool = false

  mutating func beginLayer(on plane: Plane) {
    areColorsShared = false
    pen.plane = plane
    pen.openDots = nil
    pen.forgetStrokes()
  }

  /// `presence` is how far they have faded in and not yet out.
  mutating func trace(
    _ entities: ArraySlice<Entity>, of stage: borrowing Stage, at fraction: Double, inputs: borrowing Inputs,
    variables: Variables, presence: Double
  ) {
    pen.sound = inputs.sound
    pen.ink.presence = presence
    for entity in entities {
      guard pen.hasAllowance(), let copy = stage.world.copies[entity] else { return }
      values.load(entity, of: stage, at: fraction, inputs: inputs, variables: variables)
      let shape = stage.scene.layers[copy.layer].shape
      pen.ink.smoke =
        pen.list.light.flow != nil && stage.scene.layers[copy.layer].isLit ? values[Layer.smoke] : 0
      pen.strand = UInt32(truncatingIfNeeded: copy.layer << 22 + copy.index << 12)
      if !areColorsShared { loadColors(of: stage.scene.layers[copy.layer]) }
      pen.ramp.stops = pen.list.addStops(colors)
      pen.ramp.shift = flooredRemainder(values[Layer.colorShift], 2)
      traceCrossFading(copy, shape: shape, from: 0, weight: presence)
    }
  }

  private mutating func loadColors(of layer: Layer) {
    let given = layer.settings.colors(Layer.color)
    let blend = layer.settings.choice(Layer.blend, or: Blend.normal)
    colors.removeAll(keepingCapacity: true)
    if let given { colors += given } else { colors.append(layer.shape.color(values)) }
    areColorsShared = given != nil
    pen.isSolid = layer.isSolid
    pen.ramp.axis = layer.settings.choice(Layer.colorBy, or: ColorAxis.stroke)
    pen.ink.blend = layer.shape.isArtwork && !layer.shape.isText ? blend : pen.palette.blend(for: blend)
    if layer.shape.isText {
      for index in colors.indices { colors[index] = pen.palette.color(for: colors[index], as: .text) }
    } else if !layer.shape.isArtwork {
      pen.palette.recolor(&colors, isSolid: pen.isSolid && layer.settings.colors(Layer.fillColor) == nil)
    }
  }

  /// While a whole-number parameter is between two values, both figures are drawn, and cross-fade.
  private mutating func traceCrossFading(_ copy: Copy, shape: any Shape, from start: Int, weight: Double) {
    let parameters = shape.parameters
    for index in stride(from: start, through: parameters.count, by: 1) {
      let parameter = index < parameters.count ? parameters[index] : Layer.symmetry
      guard parameter.motion?.grain == .crossFaded else { continue }
      let value = values[parameter]
      let whole = value.rounded(.down)
      guard value != whole else { continue }
      let share = ease((value - whole) * 1.5 - 0.25)
      for step in 0...1 where share != Double(1 - step) {
        values[parameter] = whole + Double(step)
        traceCrossFading(
          copy, shape: shape, from: index + 1, weight: weight * (step == 0 ? 1 - share : share))
      }
      values[parameter] = value
      return
    }
    traceStrokes(copy, shape: shape, weight: weight)
  }

  private mutating func traceStrokes(_ copy: Copy, shape: any Shape, weight: Double) {
    let placement = Placement(values, size: pen.list.size, isFlat: shape.isArtwork)
    // Ink has no glow, so it makes up for that in weight.
    let boldness = shape.isArtwork ? 0 : pen.palette.inkiness * Double(pen.list.light.glow)
    var plain = pen.ink
    (plain.alpha, plain.lineWidth, plain.color) = (values[Layer.alpha], values[Layer.lineWidth], nil)
    plain.position = Double(copy.index) / Double(max(1, copy.count - 1))
    for index in 0..<shape.strokeCount(values) {
      guard pen.hasAllowance() else { return }
      var ink = plain
      shape.style(&ink, ofStroke: index, values)
      if colors.count > 1, pen.ramp.axis != .copies { ink.position = nil }
      if pen.ramp.axis == .age { ink.position = values.variables[.age] }
      let own = ink.color.map { pen.palette.color(for: $0, as: .detail) }
      ink.color = own ?? ink.position.map { colors.color(at: pen.ramp.shade($0)) }
      ink.alpha = ink.alpha * weight * (1 + boldness * (1 - ink.alpha))
      ink.lineWidth += boldness * min(2, ink.lineWidth)
      pen.ink = ink
      pen.placement = placement
      pen.fade = values[Layer.fade]
      pen.allowance -= 16
      shape.draw(stroke: index, values, with: &pen)
    }
  }
}

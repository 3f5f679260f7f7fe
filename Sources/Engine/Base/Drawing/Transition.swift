/// How one scene gives way to the next.
package enum Transition: String, CaseIterable, Sendable {
  case dissolve, cut
  /// Through the old scene into the new.
  case zoom
  /// The old scene's curves glide into the new one's.
  case morph
}

extension DrawList {
  /// Becomes the picture `progress` of the way from one scene to another. It may change their lists.
  package mutating func change(
    from first: inout DrawList, to second: inout DrawList, by transition: Transition, progress: Double,
    morph: inout Morph
  ) {
    begin(between: first, second, amount: Float(transition == .morph ? ease(ease(progress)) : ease(progress)))
    if let dawn = first.background.dawning(into: second.background, Float(ease(progress))) {
      background = dawn
    }
    switch transition {
    case .dissolve, .cut:
      appendScene(first, weight: 1 - ease(progress))
      appendScene(second, weight: ease(progress), isArriving: true)
    case .zoom:
      first.zoom(by: Float(exp2(3.5 * progress * progress)))
      second.zoom(by: Float(exp2(-1.8 * pow(1 - progress, 3.5))))
      // A wind blows from the middle.
      let speed = Float(2.5 * sin(.pi * progress))
      field.addWind(over: size) { ($0.x * speed, $0.y * speed) }
      appendScene(first, weight: 1 - ease(1.4 * progress - 0.4))
      appendScene(second, weight: ease(1.4 * progress - 0.2), isArriving: true)
    case .morph:
      let (leaving, arriving) = (
        1 - ease(progress / Morph.handover), 1 - ease((1 - progress) / Morph.handover)
      )
      appendScene(first, weight: 1 - ease(2 * progress), strokeWeight: leaving)
      appendScene(second, weight: ease(2 * progress - 1), strokeWeight: arriving, isArriving: true)
      morph.add(from: first, to: second, progress: progress, weight: Float(1 - leaving - arriving), to: &self)
    }
  }

  /// A scene's filled ground takes the colour that the background has by now. Many such fills may lie over each other, so
  /// those of a scene that is arriving hold back, or they would hide the old one at once.
  private mutating func appendScene(
    _ source: DrawList, weight: Double, strokeWeight: Double? = nil, isArriving: Bool = false
  ) {
    for item in source.items {
      var own = item.strokeWidth == nil ? weight : strokeWeight ?? weight
      if item.paint.isBackground, isArriving { own = pow(weight, 4) }
      append(item, of: source, weight: Float(own))
      guard item.paint.isBackground, Float(own) > 0 else { continue }
      stops[stops.count - 2] = background.top
      stops[stops.count - 1] = background.bottom
    }
  }

  /// About the middle. Lines grow less, so that they stay lines.
  private mutating func zoom(by factor: Float) {
    let scale = SIMD2(repeating: factor)
    let shift = SIMD2<Float>(size.sides) / 2 * (1 - factor)
    move(scale: scale, shift: shift)
    for index in vertices.indices where !vertices[index].isGap {
      vertices[index].x = vertices[index].x.clamped(to: -1e7...1e7)
      vertices[index].y = vertices[index].y.clamped(to: -1e7...1e7)
    }
    for index in items.indices where !items[index].paint.isBackground {
      items[index].widenStroke(by: factor.squareRoot())
      items[index].paint.shading = items[index].paint.shading.moved(scale: scale, shift: shift)
    }
  }
}

extension Gradient {
  /// From a dark ground to a light one or back, where a plain mix would pass through flat grey. The light rises from the
  /// bottom, through the dark ground's own hue. Nil for two grounds of a kind.
  fileprivate func dawning(into other: Gradient, _ amount: Float) -> Gradient? {
    let rise = ((other.middle.rgba - middle.rgba) * SIMD4(0.3, 0.6, 0.1, 0)).sum()
    guard abs(rise) > 0.5 else { return nil }
    guard rise > 0 else { return other.dawning(into: self, 1 - amount) }
    let hue = middle.pureHue ?? other.middle.pureHue ?? SIMD3(repeating: 0.6)
    func dawn(from dark: Color, to light: Color, _ share: Float) -> Color {
      let alpha = dark.mixed(with: light, 0.5).alpha
      let (deep, bright) = (SIMD4(0.06 + 0.4 * hue, alpha), SIMD4(0.42 + 0.48 * hue, alpha))
      return [dark, Color(rgba: deep), Color(rgba: bright), light].color(at: share)
    }
    return Gradient(
      top: dawn(from: top, to: other.top, 1.5 * amount - 0.5),
      bottom: dawn(from: bottom, to: other.bottom, 1.5 * amount))
  }
}

extension Color {
  /// At full saturation and brightness; nil for a grey.
  fileprivate var pureHue: SIMD3<Float>? {
    let channels = SIMD3(rgba.x, rgba.y, rgba.z)
    let spread = channels.max() - channels.min()
    return spread > 0.003 ? (channels - channels.min()) / spread : nil
  }
}

extension Paint.Shading {
  /// For a fill whose points have been multiplied and then shifted.
  package func moved(scale: SIMD2<Float>, shift: SIMD2<Float> = .zero) -> Paint.Shading {
    switch self {
    case .across(let from, let to): .across(from: from * scale.x + shift.x, to: to * scale.x + shift.x)
    case .down(let from, let to): .down(from: from * scale.y + shift.y, to: to * scale.y + shift.y)
    default: self
    }
  }
}

extension DrawList {
  /// Becomes the picture `amount` of the way from `first` to `second`. Both are drawn in one pass, and
  /// share one set of trails. What the two have in common stays at full strength.
  package mutating func crossFade(from first: DrawList, to second: DrawList, amount: Float) {
    begin(between: first, second, amount: amount)
    for index in 0..<max(first.items.count, second.items.count) {
      let isShared: Bool = first.resembles(second, atItem: index)
      if !isShared, index < first.items.count { append(first.items[index], of: first, weight: 1 - amount) }
      if index < second.items.count { append(second.items[index], of: second, weight: isShared ? 1 : amount) }
    }
  }

  /// Becomes empty, with a background and light between those of two lists.
  mutating func begin(between first: DrawList, _ second: DrawList, amount: Float) {
    reset(size: first.size)
    isThinned = first.isThinned || second.isThinned
    fold = amount < 0.5 ? first.fold : second.fold
    captionFrame = amount < 0.5 ? first.captionFrame : second.captionFrame
    background = first.background.mixed(with: second.background, amount)
    light = first.light.mixed(with: second.light, amount)
    field.mix(first.field, second.field, amount)
  }

  /// Adds another list's items over everything, where no glow or trail reaches them.
  package mutating func overlay(_ other: DrawList, weight: Float = 1) {
    if other.captionFrame == .zero { captionFrame = .zero }
    isThinned = isThinned || other.isThinned
    for var item in other.items {
      item.paint.plane = .overlay
      item.paint.smoke = 0
      append(item, of: other, weight: weight)
    }
  }

  /// Covers the finished picture with black or, where there is no background, rubs it out.
  package mutating func veil(by amount: Float) {
    guard amount > 0 else { return }
    let outline = addBox(from: SIMD2(-1, -1), to: size.sides + 1, radius: 0)
    var paint = Paint(stops: addStop(.black), alpha: amount, plane: .overlay)
    paint.isBackground = true
    add(.fill, vertices: outline, paint: paint)
  }

  /// Toward black or, where there is no background, toward nothing.
  package mutating func darken(by amount: Float, isTransparent: Bool) {
    guard amount < 1 else { return reset(size: size) }
    let kept = 1 - amount
    background = background.mixed(with: Gradient(top: .black, bottom: .black), amount)
    light.trails *= kept
    light.flow?.presence *= kept
    for index in stops.indices {
      stops[index].rgba *= isTransparent ? SIMD4(1, 1, 1, kept) : SIMD4(kept, kept, kept, 1)
    }
  }

  /// Whether the two lists draw the same picture, but for rounding errors.
  package func resembles(_ other: DrawList) -> Bool {
    items.count == other.items.count && fold == other.fold && light.resembles(other.light)
      && field.resembles(other.field) && background.top.resembles(other.background.top)
      && background.bottom.resembles(other.background.bottom)
      && items.indices.allSatisfy { resembles(other, atItem: $0) }
  }

  private func resembles(_ other: DrawList, atItem index: Int) -> Bool {
    guard index < items.count, index < other.items.count else { return false }
    let mine: Item = items[index]
    let theirs: Item = other.items[index]
    switch (mine.form, theirs.form) {
    case (.stroke(let first), .stroke(let second)) where abs(first - second) < 0.01: break
    case (.image(let first), .image(let second)) where images[first].resembles(other.images[second]): break
    case (.fill, .fill): break
    default: return false
    }
    return mine.paint.blend == theirs.paint.blend && mine.paint.plane == theirs.paint.plane
      && abs(mine.paint.alpha - theirs.paint.alpha) < 1e-3
      && abs(mine.paint.smoke - theirs.paint.smoke) < 1e-3
      && stops[mine.paint.stops].elementsEqual(other.stops[theirs.paint.stops]) { $0.resembles($1) }
      && vertices[mine.vertices].elementsEqual(other.vertices[theirs.vertices]) { (a: Vertex, b: Vertex) in
        a == b
          || abs(a.x - b.x) + abs(a.y - b.y) + abs(a.shade - b.shade) + abs(a.opacity - b.opacity)
            + abs(a.girth - b.girth) < 0.01
      }
  }

  mutating func append(_ item: Item, of source: DrawList, weight: Float) {
    guard weight > 0 else { return }
    var paint: Paint = item.paint
    paint.alpha *= weight
    paint.stops = addStops(source.stops[paint.stops])
    if case .image(let index) = item.form { return append(source.images[index], paint: paint) }
    let start: Int = vertices.count
    vertices.append(contentsOf: source.vertices[item.vertices])
    add(item.form, vertices: start..<vertices.count, paint: paint)
  }
}

extension Color {
  fileprivate func resembles(_ other: Color) -> Bool { (rgba - other.rgba).squaredLength < 1e-6 }
}

extension PlacedImage {
  fileprivate func resembles(_ other: PlacedImage) -> Bool {
    bitmap == other.bitmap && (origin - other.origin).squaredLength < 1e-4
      && (xAxis - other.xAxis).squaredLength < 1e-9
  }
}

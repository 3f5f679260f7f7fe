import PhaseloopBase

extension Pen {
  /// Draws a bitmap centred on a point of the frame. It was made `zoom` times too small, and is turned
  /// a quarter left when `isUpright` is false.
  mutating func draw(
    _ bitmap: Bitmap, at point: SIMD2<Double>, zoom: Double = 1, isUpright: Bool = true,
    isDrifting: Bool = false, lettering: Lettering? = nil
  ) {
    guard placement.scale != 0 else { return }
    // Each new bitmap had to be made, and is held until the frame is drawn.
    if list.images.last?.bitmap != bitmap { allowance -= bitmap.size.area / 16 }
    let stops = list.addStop(ink.color ?? list.stops[ramp.stops].color(at: ramp.shade(0.5)))
    for index in 0..<placement.imageCount {
      let image = placement.image(index)
      var right = image.across / abs(placement.scale) * zoom
      var down = image.down / abs(placement.scale) * zoom
      if !isUpright {
        swap(&right, &down)
        right = -right
      }
      var corner = placement.place(point.x, point.y, in: image)
      corner -= (right * Double(bitmap.size.width) + down * Double(bitmap.size.height)) / 2
      // On whole pixels a bitmap stays sharp, and is only copied. One that drifts would jump between them.
      if !isDrifting && zoom == 1 && (right.x == 0 || right.y == 0) { corner.round(.toNearestOrEven) }
      let origin: Vertex = Self.vertex(corner)
      var placed = PlacedImage(bitmap, origin: SIMD2(origin.x, origin.y), lettering: lettering)
      placed.xAxis = SIMD2<Float>(right)
      placed.yAxis = SIMD2<Float>(down)
      list.add(placed, paint: paint(stops: stops))
      allowance -= 64
    }
  }

  /// Writes a line of text with a font size of `size` frame pixels. `anchor` is the share of its width that
  /// lies left of the point.
  mutating func write(
    _ text: String, at point: SIMD2<Double>, size: Double, font: String = "", anchor: Double = 0.5,
    isUpright: Bool = true,
    isMoving: Bool = false, isDrifting: Bool = false, asShadow: Bool = false, unsung: Range<Int> = 0..<0
  ) {
    let exact: Double = size * abs(placement.scale)
    guard exact >= 1, !text.isEmpty else { return }
    // A size that moves is drawn from a few larger bitmaps, so it neither steps nor needs a new one each frame.
    let pixels: Double = min(
      isMoving ? exp2((log2(exact) * 2).rounded(.up) / 2).rounded() : exact.rounded(), 2048)
    guard let line = sleeve?.artwork.lettering(text, font: font, size: Int(pixels), unsung: unsung) else {
      return
    }
    let bitmap = line.letters
    let zoom: Double = isMoving || exact > 2048 ? exact / pixels : 1
    let shift: Double = (0.5 - anchor) * Double(bitmap.size.width) * zoom / abs(placement.scale)
    guard !asShadow else {
      return draw(
        line.shadow.bitmap, at: point + SIMD2(shift, size / 24), zoom: zoom * line.shadow.zoom,
        isDrifting: isDrifting)
    }
    draw(
      bitmap, at: point + SIMD2(shift, 0), zoom: zoom, isUpright: isUpright,
      isDrifting: isDrifting || isMoving, lettering: line)
  }
}

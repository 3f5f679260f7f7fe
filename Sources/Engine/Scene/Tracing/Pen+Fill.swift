import PhaseloopBase

extension Pen {
  /// Fills as the layer's `fill` says, strokes the path over that, and starts a new path.
  mutating func strokeAndFill(_ values: borrowing Values) {
    let fill: Fill = values.settings.choice(Layer.fill, or: Fill.none)
    preparePath(values)
    guard fill != .none else { return strokeImages() }
    let paint = fillPaint(colors: values.settings.colors(Layer.fillColor), alpha: values[Layer.fillAlpha])
    for image in 0..<placement.imageCount where hasAllowance() {
      let line: Range<Int> = placePath(image: image)
      let start: Int = list.vertices.count
      switch fill {
      case .under: closeRuns(of: line, toY: height, image: image)
      case .center: closeRuns(of: line, toY: height / 2, image: image)
      case .between where image < previousStrokes.count:
        for index in line where !list.vertices[index].isGap { repeatVertex(index) }
        for index in previousStrokes[image].reversed() where !list.vertices[index].isGap {
          repeatVertex(index)
        }
      default: break
      }
      allowance -= list.vertices.count - start
      let shaded = shade(paint, image: image, values)
      list.add(.fill, vertices: fill == .inside ? line : start..<list.vertices.count, paint: shaded)
      addStroke(vertices: line)
      if image < previousStrokes.count { previousStrokes[image] = line } else { previousStrokes.append(line) }
    }
    endPath()
  }

  /// Fills the path itself with the stroke's colour, and starts a new one.
  mutating func fill(_ values: borrowing Values) {
    preparePath()
    for image in 0..<placement.imageCount where hasAllowance() {
      let paint = shade(fillPaint(colors: nil, alpha: 1), image: image, values)
      list.add(.fill, vertices: placePath(image: image), paint: paint)
    }
    endPath()
  }

  private mutating func repeatVertex(_ index: Int) {
    let vertex: Vertex = list.vertices[index]
    list.vertices.append(vertex)
  }

  /// Makes a polygon of each unbroken run of the line, closed along a level in the frame.
  private mutating func closeRuns(of line: Range<Int>, toY level: Double, image index: Int) {
    let image = placement.image(index)
    var first: Int?
    for index in path.indices where !list.vertices[line.lowerBound + index].isGap {
      repeatVertex(line.lowerBound + index)
      let start: Int = first ?? index
      first = start
      guard index + 1 == path.count || list.vertices[line.lowerBound + index + 1].isGap else { continue }
      let pieces = placement.isBent || !profile.zs.isEmpty ? max(1, min(index - start, 256)) : 1
      for piece in 0...pieces {
        let above = index - (index - start) * piece / pieces
        let x =
          profile.zs.isEmpty
          ? mix(path[index].x, path[start].x, Double(piece) / Double(pieces)) : path[above].x
        list.vertices.append(Self.vertex(placement.place(x, level, z: profile.z(at: above), in: image)))
      }
      list.vertices.append(.gap)
      first = nil
    }
  }

  /// With no `colors` a fill has the stroke's, and with an empty list the background's.
  private mutating func fillPaint(colors: [Color]?, alpha: Double) -> Paint {
    var paint = paint(stops: ramp.stops, alpha: alpha)
    if let colors, colors.isEmpty {
      let (top, bottom) = (list.addStop(list.background.top), list.addStop(list.background.bottom))
      paint = Paint(
        stops: top.lowerBound..<bottom.upperBound, shading: .down(from: 0, to: Float(list.size.height)),
        alpha: Float(alpha * ink.presence), plane: plane)
      paint.isBackground = true
      return paint
    }
    if let colors {
      paint.stops = list.addStops(
        colors.indices.lazy.map { [palette, isSolid] (index: Int) in
          let shade = (Float(index) + 0.5) / Float(colors.count)
          return palette.color(for: colors[index], as: isSolid ? .solid(shade: shade) : .line(shade: shade))
        })
    } else if let color = ink.color {
      paint.stops = list.addStop(color)
    }
    return paint
  }

  /// Runs a fill's colours over one image. They can only run along the picture's sides, so a fill that lies otherwise is flat.
  private mutating func shade(_ plain: Paint, image index: Int, _ values: borrowing Values) -> Paint {
    guard plain.stops.count > 1, !plain.isBackground else { return plain }
    var paint = plain
    let turns = values.turnsByItself
    if turns || !placement.isUpright || ramp.axis == .radius || ramp.axis == .near {
      paint.stops = list.addStop(list.stops[paint.stops].color(at: ramp.shade(0.5)))
    } else {
      let image = placement.image(index)
      let low = Self.vertex(placement.place(0, height, in: image))
      let high = Self.vertex(placement.place(width, 0, in: image))
      paint.shading = ramp.axis == .y ? .down(from: low.y, to: high.y) : .across(from: low.x, to: high.x)
    }
    return paint
  }
}

extension Values {
  /// Such a layer would flash a fill's gradient in the one frame that is upright.
  fileprivate var turnsByItself: Bool {
    settings[Layer.rotation]?.formula?.movesByItself == true
      || settings[Layer.bend]?.formula?.movesByItself == true
  }
}

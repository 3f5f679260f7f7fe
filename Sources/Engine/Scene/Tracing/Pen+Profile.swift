import PhaseloopBase

// A path in space, or one whose look changes along it, is measured point by point before it is placed.
extension Pen {
  /// Nothing is wider than a `lineWidth` may be.
  private static let mostWidth: Double = 10_000

  /// For a path with one look.
  mutating func preparePath() {
    divideIfBent()
    guard placement.camera != nil || ramp.axis == .near else { return }
    measurePoints()
    enlargeNearPoints(hasWidths: false)
  }

  /// For the curve that the plotter has sampled.
  mutating func preparePath(_ values: borrowing Values) {
    guard values.variesByPoint || profile.isDotted else { return preparePath() }
    if !profile.isDotted {
      divideIfBent()
      plotter.moveSamples(to: profile.progress)
    }
    if let z = values.pointFormula(Layer.z) {
      plotter.evaluate(z, values.variables, into: &profile.zs)
      for index in path.indices where !profile.zs[index].isFinite { path[index] = Self.nowhere }
      values.move(&profile.zs, of: Layer.z)
    }
    measurePoints()
    if !profile.isDotted { plotter.moveSamples(to: profile.progress) }
    let nears = profile.nears
    @discardableResult func evaluate(
      _ key: Parameter, with plotter: FormulaPlotter, into results: inout [Double]
    ) -> Bool {
      guard let formula = values.pointFormula(key) else { return false }
      plotter.evaluate(formula, nears: nears, values.variables, into: &results)
      values.move(&results, of: key)
      return true
    }
    evaluate(Layer.alpha, with: plotter, into: &profile.alphas)
    evaluate(Layer.colorShift, with: plotter, into: &profile.shifts)
    enlargeNearPoints(hasWidths: evaluate(Layer.lineWidth, with: plotter, into: &profile.widths))
  }

  /// Gives placed vertices what the profile has for them. Dots keep their own size and opacity, since one item holds
  /// those of a whole layer.
  mutating func applyProfile(to vertices: Range<Int>) {
    let girth = profile.isDotted ? ink.lineWidth : 1 / max(profile.widest, 1e-30)
    let opacity = profile.isDotted ? ink.alpha : 1 / max(profile.strongest, 1e-30)
    let isShadedHere = profile.isDotted || !profile.shifts.isEmpty
    let ownShade = isShadedHere ? ink.position.map(ramp.shade) : nil
    list.vertices.withUnsafeMutableBufferPointer {
      [profile] (placed: inout UnsafeMutableBufferPointer<Vertex>) in
      for point in 0..<vertices.count where !placed[vertices.lowerBound + point].isGap {
        var vertex = placed[vertices.lowerBound + point]
        vertex.girth = Float(profile.widths[point] * girth)
        vertex.depth = Float(profile.depths[point])
        vertex.opacity = min(
          1, vertex.opacity * Float(opacity * (profile.alphas.isEmpty ? 1 : profile.alphas[point])))
        vertex.shade = ownShade ?? vertex.shade
        if !profile.shifts.isEmpty {
          let shift = profile.shifts[point]
          vertex.shade = Ramp(shift: shift - 2 * (shift / 2).rounded(.down)).shade(Double(vertex.shade))
        }
        placed[vertices.lowerBound + point] = vertex
      }
    }
  }

  private mutating func measurePoints() {
    loadDepths()
    if let camera = placement.camera,
      camera.clearance(atDepth: profile.depths.reduce(0, max) * placement.reach) < Camera.leastClearance
    {
      cutAtEye(of: camera)
      loadDepths()
    }
    profile.nears.refill(count: path.count) { [depths = profile.depths] in
      (0.5 + depths[$0] / 2).clamped(to: 0...1)
    }
  }

  private mutating func loadDepths() {
    profile.depths.refill(count: path.count) { [path, placement, zs = profile.zs] (index: Int) in
      let point = placement.inSpace(path[index].x, path[index].y, z: zs.isEmpty ? nil : zs[index])
      let depth = (placement.camera?.depth(of: point) ?? 0) / placement.reach
      return depth.isFinite ? depth.clamped(to: -1e9...1e9) : 0
    }
  }

  private mutating func enlargeNearPoints(hasWidths: Bool) {
    if !hasWidths { profile.widths.refill(count: path.count) { _ in 1 } }
    if let camera = placement.camera {
      let most = Self.mostWidth / max(ink.lineWidth, 1e-9)
      for index in path.indices {
        let clearance = camera.clearance(atDepth: profile.depths[index] * placement.reach)
        profile.widths[index] = min(most, profile.widths[index] / max(clearance, Camera.leastClearance))
      }
    }
    profile.noteExtremes()
  }

  /// Drops what lies behind the eye. A line ends just where it gets there.
  private mutating func cutAtEye(of camera: Camera) {
    func room(_ index: Int) -> Double {
      camera.clearance(atDepth: profile.depths[index] * placement.reach) - Camera.leastClearance
    }
    guard !profile.isDotted else {
      for index in path.indices where room(index) < 0 { path[index] = Self.nowhere }
      return
    }
    let count = path.count
    let hasZs = !profile.zs.isEmpty
    profile.spreadProgress(over: count)
    func keep(between first: Int, _ second: Int, at share: Double, isSeen: Bool = true) {
      let point = first == second ? path[first] : path[first] + (path[second] - path[first]) * share
      path.append(isSeen ? point : Self.nowhere)
      profile.progress.append(mix(profile.progress[first], profile.progress[second], share))
      if hasZs { profile.zs.append(mix(profile.zs[first], profile.zs[second], share)) }
    }
    for index in 0..<count {
      if index > 0, (room(index - 1) < 0) != (room(index) < 0) {
        keep(between: index - 1, index, at: room(index - 1) / (room(index - 1) - room(index)))
      }
      keep(between: index, index, at: 1, isSeen: room(index) >= 0)
    }
    path.removeFirst(count)
    profile.progress.removeFirst(count)
    if hasZs { profile.zs.removeFirst(count) }
  }
}

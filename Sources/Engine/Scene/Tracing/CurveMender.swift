import PhaseloopBase

/// Looks between the samples of a curve. It follows the curve up to each pole, jump and edge of its domain, and
/// lifts the pen there.
struct CurveMender {
  struct Point {
    /// In steps from the first sample.
    let position: Double
    let place: SIMD3<Double>

    var exists: Bool { place.x.isFinite && place.y.isFinite && place.z.isFinite }
  }

  /// The operations that a frame may spend within steps. After that, a doubtful step is only left out.
  static let effortPerFrame: Int = 4_000_000
  private static let looksPerStep: Int = 200
  private static let finestStep: Double = 1.0 / 4096
  /// In pixels: what is too small to see.
  private static let tolerance: Double = 0.2

  let curve: Curve
  let z: Formula?
  let range: (start: Double, end: Double)
  let samples: [SIMD2<Double>]
  /// Pixels for one unit of the curve, along each axis.
  let scale: SIMD3<Double>
  var variables: Variables
  var effort: Int
  var path: [SIMD2<Double>] = []
  /// For each point of the path, how far along the curve it lies.
  var progress: [Double] = []
  var looks: Int = 0
  /// The last point of the path.
  var previous: Point?
  /// Of a graph whose values may be only rounding, as near 0/0.
  var fragile: Formula?

  mutating func mend() {
    if case .graph(let y) = curve, y.magnifiesRounding { fragile = y }
    add(sample(0))
    if samples.count > 1 { trace(from: 0, to: samples.count - 1) }
  }

  private var cost: Int { curve.cost + (z?.cost ?? 0) }

  private var last: Double { Double(max(1, samples.count - 1)) }

  private mutating func sample(_ index: Int) -> Point {
    variables[.sample] = value(at: Double(index))
    return Point(position: Double(index), place: SIMD3(trusted(samples[index]), z?.value(variables) ?? 0))
  }

  /// A point that rounding may have moved by a pixel has no value. Beside a pole, it is enough that its first digits hold.
  private func trusted(_ place: SIMD2<Double>) -> SIMD2<Double> {
    guard let error = fragile?.roundingError(variables), error * abs(scale.y) > 1, error > 1e-4 * abs(place.y)
    else { return place }
    return SIMD2(place.x, .nan)
  }

  private func value(at position: Double) -> Double { mix(range.start, range.end, position / last) }

  private mutating func point(at position: Double) -> Point {
    effort -= cost + 8
    variables[.sample] = value(at: position)
    var place = curve.point(variables)
    if curve.isGraph { place.x = 2 * position / last - 1 }
    return Point(position: position, place: SIMD3(trusted(place), z?.value(variables) ?? 0))
  }

  private mutating func isUnbroken(from: Double, to: Double) -> Bool {
    effort -= 4 * cost
    return curve.isUnbroken(z: z, over: Bounds(value(at: from), value(at: to)), variables)
  }

  private mutating func trace(from first: Int, to last: Int) {
    if last == first + 1 {
      looks = Self.looksPerStep
      refine(from: sample(first), to: sample(last))
    } else if isUnbroken(from: Double(first), to: Double(last)) {
      for index in first + 1...last { add(sample(index)) }
    } else {
      trace(from: first, to: (first + last) / 2)
      trace(from: (first + last) / 2, to: last)
    }
  }

  /// Adds what follows `start`, up to and with `end`.
  private mutating func refine(from start: Point, to end: Point) {
    defer { add(end) }
    guard start.exists != end.exists || !isUnbroken(from: start.position, to: end.position) else { return }
    if curve.isOpaque, isStraight(from: start, to: end) || !(start.exists || end.exists) { return }
    guard effort > 0 else { return lift(at: end.position) }
    looks -= 1
    if looks > 0, end.position - start.position > Self.finestStep {
      let middle = point(at: (start.position + end.position) / 2)
      refine(from: start, to: middle)
      refine(from: middle, to: end)
    } else if start.exists != end.exists {
      // A step that is still long may hold a jump too.
      guard looks > 0 else { return lift(at: end.position) }
      add(edge(inside: start.exists ? start : end, outside: start.exists ? end : start))
    } else if !isStraight(from: start, to: end) {
      lift(at: end.position)
    }
  }

  /// The last point that has a value. A root climbs so steeply there that this takes all the digits.
  private mutating func edge(inside: Point, outside: Point) -> Point {
    var inside = inside
    var outside = outside
    for _ in 0..<40 {
      let middle = point(at: (inside.position + outside.position) / 2)
      // At a pole, rounding may give the last digits a value from the other side.
      let isSameSide =
        (middle.place * inside.place).sum() > 0 || isUnbroken(from: inside.position, to: middle.position)
      if middle.exists, isSameSide || curve.isOpaque { inside = middle } else { outside = middle }
    }
    return inside
  }

  /// Bounds are cautious, and also doubt a curve such as sin(x)/x, whose two sides meet.
  private mutating func isStraight(from start: Point, to end: Point) -> Bool {
    let share = 0.382
    let step = end.place - start.place
    let miss = start.place + step * share - point(at: mix(start.position, end.position, share)).place
    // A closure is looked into everywhere, so a steep stretch must not use up the looks.
    return isTooSmallToSee(miss) || (curve.isOpaque && abs(miss.y) < abs(step.y) / 20)
  }

  private func isTooSmallToSee(_ step: SIMD3<Double>) -> Bool {
    abs(step.x * scale.x) + abs(step.y * scale.y) + abs(step.z * scale.z) < Self.tolerance
  }

  private mutating func lift(at position: Double) {
    add(Point(position: position, place: SIMD3(repeating: .nan)))
  }

  private mutating func add(_ point: Point) {
    if let previous {
      guard point.exists ? !isTooSmallToSee(point.place - previous.place) : previous.exists else { return }
    }
    previous = point
    path.append(point.exists ? SIMD2(point.place.x, point.place.y) : Pen.nowhere)
    progress.append(point.position / last)
  }
}

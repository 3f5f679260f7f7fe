import PhaseloopBase

/// Chooses the moments of an exposure. They lie so close that nothing moves far enough between two to leave beads.
struct Shutter {
  /// As shares of the exposure.
  private static let steps: ClosedRange<Double> = 1.0 / 512...1.0 / 6
  /// What stands still may be about to move, so a step is at most this many times the one before.
  private static let mostGrowth: Double = 16

  private var last: DrawList
  private var step: Double = 0

  init(size: PixelSize) { last = DrawList(size: size) }

  /// The share of the exposure at which to draw next, after the picture `list` at `share`.
  mutating func moment(after list: DrawList, at share: Double) -> Double {
    let growth = share == 0 ? 0 : min(Self.mostGrowth, 1 / Double(Self.strides(from: last, to: list)))
    step = (step * growth).clamped(to: Self.steps)
    last.copy(list)
    return min(1, share + step)
  }

  /// The furthest that anything in the picture has moved. A stride is a pixel, or a quarter of a wider line.
  private static func strides(from earlier: DrawList, to later: DrawList) -> Float {
    let page = SIMD2<Float>(later.size.sides)
    var most: Float = 0
    for (before, item) in zip(earlier.items, later.items) where item.paint.alpha > 0 {
      let width = item.strokeWidth ?? 0
      // A curve may gain or lose points. Its ends still show how it moves.
      let step = before.vertices.count == item.vertices.count ? 1 : max(1, item.vertices.count - 1)
      for offset in stride(from: 0, to: item.vertices.count, by: step) where !before.vertices.isEmpty {
        let old = earlier.vertices[
          step > 1 && offset > 0 ? before.vertices.upperBound - 1 : before.vertices.lowerBound + offset]
        let new = later.vertices[item.vertices.lowerBound + offset]
        let place = SIMD2(new.x, new.y)
        guard !old.isGap, all(place .> -page), all(place .< 2 * page) else { continue }
        most = max(most, hypot(new.x - old.x, new.y - old.y) / max(1, width * new.girth / 4))
      }
    }
    for (old, new) in zip(earlier.images, later.images) {
      let moves = [
        new.origin - old.origin, (new.xAxis - old.xAxis) * Float(new.bitmap.size.width),
        (new.yAxis - old.yAxis) * Float(new.bitmap.size.height),
      ]
      most = moves.reduce(most) { max($0, hypot($1.x, $1.y)) }
    }
    return most
  }
}

/// Makes the curves of one picture glide into those of another. It keeps its memory.
///
/// Each picture's threads are laid end to end, each as long as it is bright, and those that then lie side by side are
/// paired. So one line can unfold into hundreds, and no pair jumps when an echo fades in or out.
package struct Morph {
  /// A stroke, or part of a long one.
  private struct Thread {
    let item: Int
    let vertices: Range<Int>
    /// Where it starts and ends among all of them, from 0 to 1.
    var span: SIMD2<Float>
  }

  /// The share of the time, at each end, in which a scene's own strokes and the gliding ones change places.
  static let handover: Double = 0.16
  private static let longestThread: Int = 320
  /// All the gliding curves together have about this many points, or fewer.
  private static let mostPoints: Int = 30_000
  /// The last curves set off later than the first, by this share of the time.
  private static let stagger: Double = 0.2
  /// Only about this many give off smoke, which is slow to make.
  private static let mostSmoking: Int = 40
  private static let stopCount: Int = 4

  private var olds: [Thread] = []
  private var news: [Thread] = []

  package init() {}

  mutating func add(
    from first: DrawList, to second: DrawList, progress: Double, weight: Float, to list: inout DrawList
  ) {
    guard weight > 0 else { return }
    Self.collect(first, into: &olds)
    Self.collect(second, into: &news)
    // With nothing to glide into, a picture's curves only fade.
    guard !olds.isEmpty, !news.isEmpty else {
      for (source, share) in [(first, 1 - ease(progress)), (second, ease(progress))] {
        for item in source.items where item.strokeWidth != nil {
          list.append(item, of: source, weight: weight * Float(share))
        }
      }
      return
    }
    let mostEach = max(8, Self.mostPoints / (olds.count + news.count))
    let smokers = 1 + (olds.count + news.count) / Self.mostSmoking
    var (old, new) = (0, 0)
    while old < olds.count, new < news.count {
      let start = max(olds[old].span.x, news[new].span.x)
      let overlap = min(olds[old].span.y, news[new].span.y) - start
      let amount = ease(
        (progress - Self.handover / 2 - Self.stagger * Double(start)) / (1 - Self.handover - Self.stagger))
      Self.glide(
        from: End(olds[old], in: first, overlap: overlap), to: End(news[new], in: second, overlap: overlap),
        amount: Float(amount), weight: weight, mostPoints: mostEach,
        strand: (old + new) % smokers == 0 ? UInt32(truncatingIfNeeded: ~(old << 16 + new)) : nil,
        into: &list)
      if olds[old].span.y < news[new].span.y { old += 1 } else { new += 1 }
    }
  }

  private static func collect(_ list: DrawList, into threads: inout [Thread]) {
    threads.removeAll(keepingCapacity: true)
    var total: Float = 0
    for (index, item) in list.items.enumerated() where item.paint.alpha > 1e-3 && item.strokeWidth ?? 0 > 0 {
      var start = item.vertices.lowerBound
      while start < item.vertices.upperBound {
        let end =
          list.vertices[start..<item.vertices.upperBound].firstIndex(where: \.isGap)
          ?? item.vertices.upperBound
        let count = (end - start + longestThread - 1) / longestThread
        for piece in 0..<count {
          let range =
            start + (end - start) * piece / count..<min(end, start + (end - start) * (piece + 1) / count + 1)
          threads.append(Thread(item: index, vertices: range, span: SIMD2(total, total + item.paint.alpha)))
          total += item.paint.alpha
        }
        start = end + 1
      }
    }
    for index in threads.indices { threads[index].span /= total }
  }

  /// One end of a glide: a thread, and its look in this pair.
  private struct End {
    let vertices: ArraySlice<Vertex>
    let stops: ArraySlice<Color>
    let paint: Paint
    let width: Float
    /// A thread that is in several pairs shares its light among them.
    let alpha: Float
    let isDots: Bool

    init(_ thread: Thread, in list: DrawList, overlap: Float) {
      let item = list.items[thread.item]
      vertices = list.vertices[thread.vertices]
      stops = list.stops[item.paint.stops]
      paint = item.paint
      isDots = paint.shading == .dots
      width = item.strokeWidth ?? 0
      alpha = min(1, paint.alpha) * (overlap / max(1e-9, thread.span.y - thread.span.x)).clamped(to: 0...1)
    }

    /// With its width as its girth. What lies far outside the picture is drawn in, or it would only flash past.
    func vertex(at share: Float, within size: SIMD2<Float>) -> Vertex {
      let place = share * Float(vertices.count - 1)
      var vertex = vertices[vertices.startIndex + Int(isDots ? place + 0.5 : place)]
      if !isDots, Int(place) + 1 < vertices.count {
        let next = vertices[vertices.startIndex + Int(place) + 1]
        vertex.x += (next.x - vertex.x) * (place - Float(Int(place)))
        vertex.y += (next.y - vertex.y) * (place - Float(Int(place)))
      }
      vertex.x = vertex.x.clamped(to: -size.x / 2...1.5 * size.x)
      vertex.y = vertex.y.clamped(to: -size.y / 2...1.5 * size.y)
      vertex.girth *= width
      return vertex
    }
  }

  private static func glide(
    from old: End, to new: End, amount: Float, weight: Float, mostPoints: Int, strand: UInt32?,
    into list: inout DrawList
  ) {
    func mixed(_ first: Float, _ second: Float) -> Float { first + (second - first) * amount }
    let size = SIMD2<Float>(list.size.sides)
    // Hundreds of lines at their full strength would burn white where they start from one.
    let even = old.alpha * pow(new.alpha / max(old.alpha, 1e-9), amount)
    // On their way they have spread out, and can be brighter.
    let alpha =
      weight * (even + (min(1, 1.7 * max(old.alpha, new.alpha)) - even) * pow(4 * amount * (1 - amount), 2))
    guard alpha > 1e-3 else { return }
    let isDots = old.isDots || new.isDots
    let counts = [old, new].lazy.filter { !isDots || $0.isDots }.map(\.vertices.count)
    let count = min(isDots ? longestThread + 1 : mostPoints, counts.max() ?? 0)
    let isFlat = old.paint.shading == .flat && new.paint.shading == .flat
    let start = list.vertices.count
    var girths: Float = 0
    for point in 0..<count {
      let share = Float(point) / Float(max(1, count - 1))
      let (from, to) = (old.vertex(at: share, within: size), new.vertex(at: share, within: size))
      var vertex = Vertex(
        x: mixed(from.x, to.x), y: mixed(from.y, to.y), shade: share, opacity: mixed(from.opacity, to.opacity)
      )
      girths += mixed(from.girth, to.girth)
      if isDots { vertex.girth = mixed(from.girth, to.girth) }
      list.vertices.append(vertex)
    }
    let stops = list.addStops(
      (0..<stopCount).lazy.map { (stop: Int) in
        let share = Float(stop) / Float(stopCount - 1)
        return old.stops.color(at: old.vertex(at: share, within: size).shade).mixed(
          with: new.stops.color(at: new.vertex(at: share, within: size).shade), amount)
      })
    var paint = Paint(
      stops: stops, shading: isDots ? .dots : isFlat ? .flat : .perVertex, alpha: alpha,
      blend: old.paint.blend == new.paint.blend ? old.paint.blend : .normal)
    if let strand { (paint.smoke, paint.strand) = (min(1, mixed(old.paint.smoke, new.paint.smoke)), strand) }
    let width = isDots ? 1 : girths / Float(count)
    list.add(.stroke(width: width), vertices: start..<list.vertices.count, paint: paint)
  }
}

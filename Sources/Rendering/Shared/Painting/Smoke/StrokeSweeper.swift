import PhaseloopBase
import PhaseloopTile

/// Turns a picture's strokes into the smoke that they have given off since the last step.
///
/// Each stroke is joined to where it was, so a fast one leaves a ribbon and not beads. It gives off the same amount
/// however far it goes, so its smoke gathers where it lingers.
struct StrokeSweeper {
  /// A stroke of the step before.
  private struct Trace {
    let strand: UInt32
    let places: Range<Int>
    /// The one before it in its bucket, counted from 1.
    let earlier: Int32
  }

  /// What a step keeps for the next.
  private struct Memory {
    var traces: GrowingBuffer<Trace> = GrowingBuffer()
    var places: GrowingBuffer<SIMD2<Float>> = GrowingBuffer()
    let buckets: Buffer<Int32> = Buffer(count: 1024)

    static func bucket(of strand: UInt32) -> Int { Int((strand &* 0x9E37_79B1) >> 22) }
  }

  /// A place on a stroke now, and where the smoke that it left in the step before has got to.
  private struct Joint {
    let now: SIMD2<Float>
    let before: SIMD2<Float>
    let vertex: Vertex
    /// How many times too fast the wind is there, or 1.
    let gale: Float
  }

  /// A line of the least width covers this many halves of the picture's shorter side with smoke in a second.
  private static let output: Float = 0.45
  /// In those halves: what moves further than this in a step has jumped, and leaves nothing on its way.
  private static let longestMove: Float = 0.6
  /// In those halves a second. In a faster wind, puffs lie further apart instead of growing in number.
  private static let fastestSmoothWind: Float = 4
  /// In cells a step.
  private static let thinWay: Float = 5
  /// The cells of a stroke that go into one patch.
  private static let pieceLength: Float = 5
  /// No step works on more vectors than this. Past it, the last strokes give off nothing.
  private static let mostWork: Float = 3e6
  /// A stroke and its echoes are told apart by where they are, among up to this many.
  private static let mostCandidates: Int = 256

  private(set) var patches: GrowingBuffer<SmokePatch> = GrowingBuffer()
  private var last: Memory = Memory()
  private var next: Memory = Memory()
  private var work: Float = 0

  mutating func sweep(_ list: DrawList, over seconds: Float, in space: SmokeSpace) {
    swap(&last, &next)
    next.traces.count = 0
    next.places.count = 0
    next.buckets.start.update(repeating: 0, count: next.buckets.count)
    patches.count = 0
    work = 0
    for item in list.items
    where item.paint.smoke > 0 && item.paint.alpha > 0 && !item.vertices.isEmpty && work < Self.mostWork {
      guard case .stroke(let width) = item.form, width > 0 else { continue }
      let start = next.places.count
      for index in item.vertices { next.places.append(space.place(list.vertices[index])) }
      let bucket = Memory.bucket(of: item.paint.strand)
      next.traces.append(
        Trace(strand: item.paint.strand, places: start..<next.places.count, earlier: next.buckets[bucket]))
      next.buckets[bucket] = Int32(next.traces.count)
      sweep(item, width: width * space.scale.max(), of: list, from: start, over: seconds, in: space)
    }
  }

  /// The next sweep is joined to the one before the last. The patches stay.
  mutating func takeBack() { swap(&last, &next) }

  /// The places that the stroke had in the step before, if it was there.
  private func past(of strand: UInt32, now: UnsafeBufferPointer<SIMD2<Float>>) -> UnsafeBufferPointer<
    SIMD2<Float>
  >? {
    var best: (places: UnsafeBufferPointer<SIMD2<Float>>?, distance: Float) = (nil, .infinity)
    var position = Int(last.buckets[Memory.bucket(of: strand)])
    for _ in 0..<Self.mostCandidates where position > 0 {
      let trace = last.traces.start[position - 1]
      position = Int(trace.earlier)
      guard trace.strand == strand else { continue }
      let places = UnsafeBufferPointer(
        start: last.places.start + trace.places.lowerBound, count: trace.places.count)
      let distance = (0..<4).reduce(0) { (sum: Float, third: Int) in
        let apart = length(now[third * (now.count - 1) / 3] - places[third * (places.count - 1) / 3])
        return sum + (apart < 1e4 ? apart : 1e4)
      }
      if distance < best.distance { best = (places, distance) }
    }
    return best.places
  }

  private mutating func sweep(
    _ item: Item, width: Float, of list: DrawList, from start: Int, over seconds: Float, in space: SmokeSpace
  ) {
    let places = UnsafeBufferPointer(start: next.places.start + start, count: item.vertices.count)
    let isDots = item.paint.shading == .dots
    // Dots are only known by their order, so there must be as many as before.
    let past = past(of: item.paint.strand, now: places).flatMap {
      !isDots || $0.count == places.count ? $0 : nil
    }
    let reach = space.reach.max()
    func joint(_ index: Int) -> Joint {
      var before = past.map { $0[index * ($0.count - 1) / max(1, places.count - 1)] } ?? places[index]
      if !(length(before - places[index]) < Self.longestMove * reach) { before = places[index] }
      let drift = space.drift(of: list.field, at: before)
      return Joint(
        now: places[index], before: before + drift * seconds,
        vertex: list.vertices[item.vertices.lowerBound + index],
        gale: max(1, length(drift) / (Self.fastestSmoothWind * reach)))
    }
    func source(width: Float) -> SmokeSource {
      // A wide stroke gives off more, but far less than in proportion.
      let breadth = width * 270 / reach
      return SmokeSource(
        radius: max(1.5, min(width * 0.6, reach / 4)), stops: item.paint.stops,
        isFlat: item.paint.shading == .flat, isAdded: item.paint.blend == .add || item.paint.blend == .screen,
        depth: Self.output * reach * seconds * min(breadth, breadth.squareRoot()) * item.paint.alpha
          * item.paint.smoke)
    }

    var first = 0
    var from: Joint?
    while first < places.count, work < Self.mostWork {
      guard places[first].x.isFinite else {
        first += 1
        continue
      }
      var end = first
      var covered: Float = 0
      while !isDots, covered < Self.pieceLength, end + 1 < places.count, places[end + 1].x.isFinite {
        covered += length(places[end + 1] - places[end])
        end += 1
      }
      let isLast = isDots || end + 1 == places.count || !places[end + 1].x.isFinite
      let to = joint(end)
      let own = width * to.vertex.girth
      // The round ends count as some length, which is all that a dot has.
      add(
        from: from ?? joint(first), to: to, ends: (from == nil ? own * 0.4 : 0) + (isLast ? own * 0.4 : 0),
        source(width: own), of: list, in: space)
      from = isLast ? nil : to
      first = isLast ? end + 1 : end
    }
  }

  private mutating func add(
    from: Joint, to: Joint, ends: Float, _ source: SmokeSource, of list: DrawList, in space: SmokeSpace
  ) {
    let margin = source.radius + length(from.before - from.now)
    guard let part = visiblePart(from: from.now, to: to.now, in: space.cells, margin: margin) else { return }
    let seen = Float(part.lowerBound)...Float(part.upperBound)
    let extent = length(to.now - from.now) * (seen.upperBound - seen.lowerBound)
    // Smoke that is spread over a long way is too faint to show its puffs, so they can be few.
    let isThin = length(from.before - from.now) > Self.thinWay
    let radius = isThin ? max(2, source.radius) : source.radius
    let spacing = isThin ? radius : radius * 2 / 3
    // A patch has one colour, so neighbours must be close enough that no step shows.
    let change =
      source.isFlat
      ? 0 : abs(to.vertex.shade - from.vertex.shade) + abs(to.vertex.opacity - from.vertex.opacity)
    let count =
      1 + Int(extent / max(4 * Self.pieceLength, source.radius) + min(48 * change, extent / spacing))
    for piece in 0..<count {
      func share(_ part: Float) -> Float {
        seen.lowerBound + (seen.upperBound - seen.lowerBound) * (Float(piece) + part) / Float(count)
      }
      func span(_ start: SIMD2<Float>, _ end: SIMD2<Float>) -> SIMD4<Float> {
        SIMD4(lowHalf: start + (end - start) * share(0), highHalf: start + (end - start) * share(1))
      }
      let now = span(from.now, to.now)
      let before = span(from.before, to.before)
      let way = max(length((before - now).lowHalf), length((before - now).highHalf))
      let puffs = SIMD2(
        1 + Int32(extent / Float(count) / spacing),
        1 + Int32(min(way / (spacing * max(from.gale, to.gale)), 4096)))
      var color = list.stops[source.stops.lowerBound]
      if !source.isFlat {
        color = list.stops[source.stops].color(
          at: from.vertex.shade + (to.vertex.shade - from.vertex.shade) * share(0.5))
        color.alpha *= from.vertex.opacity + (to.vertex.opacity - from.vertex.opacity) * share(0.5)
      }
      let area = 1.14 * radius * radius
      let amount =
        source.depth * color.alpha * (extent + ends) / (Float(count) * Float(puffs.x) * Float(puffs.y) * area)
      func level(_ channel: Float) -> UInt32 { UInt32(channel * SmokeCells.full) }
      work += Float(puffs.x) * Float(puffs.y) * (2 + area) + 8
      let cell = SIMD2(level(color.rgba.x) | level(color.rgba.z) << 16, level(color.rgba.y) | level(1) << 16)
      patches.append(
        SmokePatch(
          now: now, before: before, puffs: puffs, radius: radius, density: amount / (1 + amount), color: cell,
          isAdded: source.isAdded))
    }
  }
}

/// What all the patches of one stroke share.
private struct SmokeSource {
  let radius: Float
  let stops: Range<Int>
  let isFlat: Bool
  let isAdded: Bool
  /// The cells of full smoke that one cell of its length gives off in this step.
  let depth: Float
}

@inline(__always) private func length(_ step: SIMD2<Float>) -> Float {
  (step.x * step.x + step.y * step.y).squareRoot()
}

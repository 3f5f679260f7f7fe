import PhaseloopBase

/// Applies a jam to a traced picture, and keeps its working memory.
struct Warper {
  /// Lines are split into pieces of about this length, so that they can bend. It is a share of half the shorter side.
  private static let piece: Float = 0.03
  private static let mostPieces: Float = 160
  /// Past this many points, nothing more is split.
  private static let mostSplit: Int = 500_000
  /// The smoke's share of the curves' speed. With all of it, the smoke would ride on a wave and leave nothing behind.
  private static let drag: Float = 0.33
  /// How fast a hand or a punch blows the smoke, for each unit that it pulls.
  private static let draught: Float = 1.6

  private var traced: [Vertex] = []

  /// `fraction` is of the last tick. `zoom` is added to the punch's.
  mutating func apply(_ jam: Jam, at fraction: Double, zoom: Double, to list: inout DrawList) {
    let ago = (1 - fraction) * Tick.duration
    let warp = Warp(jam, ago: ago, zoom: zoom, size: list.size)
    let earlier = Warp(jam, ago: ago + Tick.duration, zoom: zoom, size: list.size)
    // The smoke goes along with the curves.
    list.field.addWind(over: list.size) { (place: SIMD2<Float>) in
      let speed = (warp.shift(at: place) - earlier.shift(at: place)) * Float(Tick.rate)
      let draught = warp.pull(at: place) + place * warp.zoom
      return warp.held(speed * Self.drag + draught * Self.draught, at: place)
    }
    if jam.mirrorTime > 0 { list.fold = Self.fold(after: max(0, jam.mirrorTime - ago)) }
    guard warp.bends || abs(warp.zoom) > 1e-5 else { return }

    swap(&traced, &list.vertices)
    list.vertices.removeAll(keepingCapacity: true)
    for index in list.items.indices {
      let start = list.vertices.count
      append(list.items[index], through: warp, to: &list)
      list.items[index].vertices = start..<list.vertices.count
      if case .stroke(let width) = list.items[index].form {
        list.items[index].form = .stroke(width: width * (1 + 2 * warp.zoom).clamped(to: 0.5...2))
      }
    }
    for index in list.images.indices { move(&list.images[index], through: warp, in: list.size) }
  }

  /// The mirrors settle into place, and then wander.
  private static func fold(after time: Seconds) -> SIMD2<Float> {
    let snap = 1 - 0.06 * exp(-time / 0.05)
    return SIMD2(Float(snap * (0.42 + 0.2 * sin(0.5 * time))), Float(snap * (0.36 + 0.14 * sin(0.35 * time))))
  }

  private func append(_ item: Item, through warp: Warp, to list: inout DrawList) {
    let half = Float(min(list.size.width, list.size.height)) / 2
    let splits = warp.bends && item.paint.shading != .dots && list.vertices.count < Self.mostSplit
    func add(_ vertex: Vertex) {
      var moved = vertex
      let shift = warp.shift(at: SIMD2(vertex.x, vertex.y) / half - warp.corner) * half
      moved.x += shift.x
      moved.y += shift.y
      list.vertices.append(moved)
    }
    func addBetween(_ from: Vertex, _ to: Vertex) {
      let length = max(abs(to.x - from.x), abs(to.y - from.y)) / (half * Self.piece)
      guard splits, length > 1.5 else { return }
      let pieces = Int(min(Self.mostPieces, length + 0.5))
      for step in 1..<pieces { add(from.mixed(with: to, Double(step) / Double(pieces))) }
    }
    var first = item.vertices.lowerBound
    for index in item.vertices {
      guard !traced[index].isGap else {
        list.vertices.append(.gap)
        first = index + 1
        continue
      }
      if index > first { addBetween(traced[index - 1], traced[index]) }
      add(traced[index])
      let isLast = index + 1 == item.vertices.upperBound || traced[index + 1].isGap
      if isLast, item.form == .fill { addBetween(traced[index], traced[first]) }
    }
  }

  /// A picture cannot bend, so it moves with its middle. One that fills the screen only grows.
  private func move(_ image: inout PlacedImage, through warp: Warp, in size: PixelSize) {
    let half = Float(min(size.width, size.height)) / 2
    let diagonal =
      image.xAxis * Float(image.bitmap.size.width) + image.yAxis * Float(image.bitmap.size.height)
    let fills = abs(diagonal.x) >= Float(size.width - 1) && abs(diagonal.y) >= Float(size.height - 1)
    let growth = fills ? max(0, warp.zoom) : warp.zoom.clamped(to: -0.5...2)
    let shift = fills ? .zero : warp.shift(at: (image.origin + diagonal / 2) / half - warp.corner) * half
    image.origin += shift - diagonal * (growth / 2)
    image.xAxis *= 1 + growth
    image.yAxis *= 1 + growth
  }
}

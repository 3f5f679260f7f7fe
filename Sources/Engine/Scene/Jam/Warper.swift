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
    list.field.addWind(over: list.size) { (place: Eight) in
      let (now, before, draught) = (warp.shift(at: place), earlier.shift(at: place), warp.pull(at: place))
      let drag = Float(Tick.rate) * Self.drag
      let across: SIMD8<Float> = (now.x - before.x) * drag + draught.x * Self.draught
      let down: SIMD8<Float> = (now.y - before.y) * drag + draught.y * Self.draught
      return warp.held((across, down), at: place)
    }
    if jam.mirrorTime > 0 { list.fold = Self.fold(after: max(0, jam.mirrorTime - ago)) }
    guard warp.bends || abs(warp.zoom) > 1e-5 else { return }

    if warp.bends { split(&list) }
    move(&list.vertices, through: warp, in: list.size)
    let boldness = (1 + 2 * warp.zoom).clamped(to: 0.5...2)
    for index in list.items.indices { list.items[index].widenStroke(by: boldness) }
    for index in list.images.indices { move(&list.images[index], through: warp, in: list.size) }
  }

  /// The mirrors settle into place, and then wander.
  private static func fold(after time: Seconds) -> SIMD2<Float> {
    let snap = 1 - 0.06 * exp(-time / 0.05)
    return SIMD2(Float(snap * (0.42 + 0.2 * sin(0.5 * time))), Float(snap * (0.36 + 0.14 * sin(0.35 * time))))
  }

  private mutating func split(_ list: inout DrawList) {
    swap(&traced, &list.vertices)
    list.vertices.removeAll(keepingCapacity: true)
    for index in list.items.indices {
      let start = list.vertices.count
      if list.items[index].paint.shading == .dots || start >= Self.mostSplit {
        list.vertices += traced[list.items[index].vertices]
      } else {
        appendInPieces(list.items[index], to: &list.vertices, side: min(list.size.width, list.size.height))
      }
      list.items[index].vertices = start..<list.vertices.count
    }
  }

  private func appendInPieces(_ item: Item, to vertices: inout [Vertex], side: Int) {
    let piece = Float(side) / 2 * Self.piece
    // What needs no splitting is copied in one go.
    var copied = item.vertices.lowerBound
    @inline(__always) func addBetween(_ index: Int, and other: Int) {
      let (from, to) = (traced[index], traced[other])
      let length = max(abs(to.x - from.x), abs(to.y - from.y))
      guard length > 1.5 * piece else { return }
      vertices += traced[copied...index]
      copied = index + 1
      let pieces = Int(min(Self.mostPieces, length / piece + 0.5))
      for step in 1..<pieces { vertices.append(from.mixed(with: to, Double(step) / Double(pieces))) }
    }
    let isFill = item.form == .fill
    var first = item.vertices.lowerBound
    for index in item.vertices {
      if traced[index].isGap {
        first = index + 1
      } else if index + 1 < item.vertices.upperBound, !traced[index + 1].isGap {
        addBetween(index, and: index + 1)
      } else if isFill {
        addBetween(index, and: first)
      }
    }
    vertices += traced[copied..<item.vertices.upperBound]
  }

  private func move(_ vertices: inout [Vertex], through warp: Warp, in size: PixelSize) {
    let half = Float(min(size.width, size.height)) / 2
    vertices.withUnsafeMutableBufferPointer { (vertices: inout UnsafeMutableBufferPointer<Vertex>) in
      for first in stride(from: 0, to: vertices.count, by: 8) {
        var pixel: Eight = (.zero, .zero)
        for lane in 0..<8 {
          let vertex = vertices[min(first + lane, vertices.count - 1)]
          (pixel.x[lane], pixel.y[lane]) = (vertex.x, vertex.y)
        }
        let shift = warp.shift(at: (pixel.x / half - warp.corner.x, pixel.y / half - warp.corner.y))
        for lane in 0..<8 where first + lane < vertices.count && !vertices[first + lane].isGap {
          vertices[first + lane].x += shift.x[lane] * half
          vertices[first + lane].y += shift.y[lane] * half
        }
      }
    }
  }

  /// A picture cannot bend, so it moves with its middle. One that fills the screen only grows.
  private func move(_ image: inout PlacedImage, through warp: Warp, in size: PixelSize) {
    let half = Float(min(size.width, size.height)) / 2
    let diagonal =
      image.xAxis * Float(image.bitmap.size.width) + image.yAxis * Float(image.bitmap.size.height)
    let fills = abs(diagonal.x) >= Float(size.width - 1) && abs(diagonal.y) >= Float(size.height - 1)
    let growth = fills ? max(0, warp.zoom) : warp.zoom.clamped(to: -0.5...2)
    let middle = (image.origin + diagonal / 2) / half - warp.corner
    let moved = warp.shift(at: (SIMD8(repeating: middle.x), SIMD8(repeating: middle.y)))
    let shift = fills ? .zero : SIMD2(moved.x[0], moved.y[0]) * half
    image.origin += shift - diagonal * (growth / 2)
    image.xAxis *= 1 + growth
    image.yAxis *= 1 + growth
  }
}

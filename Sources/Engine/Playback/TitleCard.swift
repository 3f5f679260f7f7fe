import PhaseloopBase

/// Shows a scene over the picture for the first seconds of a song.
package struct TitleCard {
  /// When it fades in, and out.
  private static let arrival: ClosedRange<Seconds> = 0.3...1.1
  private static let departure: ClosedRange<Seconds> = 8...9

  private let stage: Stage
  private var tracer: StageTracer
  private var card: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  package init(_ scene: Scene, artwork: any ArtworkSource) {
    stage = Stage(scene)
    tracer = StageTracer(artwork: artwork)
  }

  /// `age` is the time since the song began.
  package mutating func draw(age: Seconds, over list: inout DrawList) {
    let weight =
      ease((age - Self.arrival.lowerBound) / Self.arrival.span)
      * ease((Self.departure.upperBound - age) / Self.departure.span)
    guard age < Self.departure.upperBound else { return card.reset(size: list.size) }
    tracer.trace(stage, at: 1, size: list.size, isTransparent: true, into: &card)
    list.overlay(card, weight: Float(weight))
  }
}

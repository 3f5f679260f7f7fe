import PhaseloopBase

/// A scene that is shown over the picture for the first seconds of a song.
package struct TitleCard: Sendable {
  /// When it fades in, and out.
  private static let arrival: ClosedRange<Seconds> = 0.3...1.1
  private static let departure: ClosedRange<Seconds> = 8...9

  let stage: Stage

  package init(_ scene: Scene) { stage = Stage(scene) }

  /// So that the first song does not hold up the picture.
  package func loadFonts(from artwork: any ArtworkSource) {
    var tracer = StageTracer(artwork: Sleeve(artwork, playing: NowPlaying(title: "A", artist: "A")))
    var list = DrawList(size: PixelSize(width: 640, height: 360))
    tracer.trace(stage, at: 1, size: list.size, into: &list)
  }

  /// Other words make way for it before it comes, and return after it has gone.
  static func presence(at age: Seconds) -> Double { ease(1 + 2 * (departure.upperBound - age)) }

  /// How much of it shows, this long after the song began.
  static func weight(at age: Seconds) -> Double {
    ease((age - arrival.lowerBound) / arrival.span) * ease((departure.upperBound - age) / departure.span)
  }
}

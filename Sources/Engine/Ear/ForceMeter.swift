import PhaseloopBase

/// How hard music is in itself. Distortion and cymbals keep the upper bands full, and drums drive it on. Both are the same at
/// any volume.
struct ForceMeter: Sendable {
  private static let upper: Range<Int> = DrumBands.bands(from: 1500, to: 7000)
  private static let body: Range<Int> = DrumBands.bands(from: 60, to: 1500)

  /// Kicks and snares in a second, lately.
  private var pace: Float = 0

  /// Returns the force, or nil in silence.
  mutating func hear(_ bands: DrumBands, _ playing: Playing) -> Float? {
    pace.approach(playing.strokes.contains(where: \.player.isHeavy) ? Float(Tick.rate) : 0, within: 1.5)
    let body = Self.body.reduce(-.infinity) { max($0, bands.means[$1]) }
    let upper = Self.upper.reduce(0) { $0 + bands.means[$1] } / Float(Self.upper.count)
    let fullness = ((upper - body + 32) / 20).clamped(to: 0...1)
    let drums = min(1, pace / 3)
    return body < -45 ? nil : 0.25 * drums + fullness * (0.4 + 0.35 * drums)
  }
}

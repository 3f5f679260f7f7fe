/// Turns what is played into meters that jump, fall and glide. They carry on smoothly when a file's transcript takes over from
/// the live ear.
struct BandMeters: Sendable {
  /// Sets off gently as well as arriving so, or a line that it draws would have corners.
  private struct Glide: Sendable {
    private var ahead: Float
    private(set) var value: Float

    init(_ value: Float) { (ahead, self.value) = (value, value) }

    mutating func follow(_ target: Float, within seconds: Float) {
      ahead.approach(target, within: seconds / 2)
      value.approach(ahead, within: seconds / 2)
    }
  }

  /// Each tick a stroke falls to this share of itself: to a twentieth in 0.2 s.
  private static let fall: Float = 0.885
  /// A held note keeps the lead at this share of its loudness, which leaves room for the next to jump.
  private static let sustain: Float = 0.45

  private var drums: SIMD3<Float> = .zero
  private var lead: Float = 0
  private var melody: TuneMeter = TuneMeter()
  private var tune: Glide = Glide(0.5)
  private var home: HomeChord = HomeChord()
  private var strangeness: Float = 0
  private var harmony: Glide = Glide(0)
  private var force: Float = 0

  mutating func show(_ playing: Playing, in frame: inout SoundFrame) {
    let lines = playing.lines
    drums = drums * Self.fall + 1e-20
    lead.approach(Self.sustain * Float(lines.voice) / 255, within: 0.08)
    for stroke in playing.strokes {
      switch stroke.player {
      case .kick, .snare, .hat: Self.strike(&drums[Int(stroke.player.rawValue)], to: stroke.height)
      case .lead: Self.strike(&lead, to: stroke.height)
      case .note: break
      }
    }
    melody.hear(lines.melody)
    tune.follow(melody.height, within: 0.08)
    // A silence may be the end of the song.
    home.hear(lines.chord, keep: lines.force == nil ? 0.98 : 0.9998)
    if lines.chord >= 0, let root = playing.home ?? home.root {
      strangeness = HomeChord.distance(of: Int(lines.chord), from: root)
    }
    harmony.follow(strangeness, within: 0.2)
    force.approach(lines.force.map { Float($0) / 255 } ?? 0, within: playing.home == nil ? 2 : 0.4)

    (frame[.kick], frame[.snare], frame[.hat]) = (drums.x, drums.y, drums.z)
    (frame[.bassNote], frame[.melody], frame[.chord]) = (
      Float(lines.bass), Float(lines.melody), Float(lines.chord)
    )
    (frame[.tune], frame[.lead], frame[.harmony], frame[.force]) = (tune.value, lead, harmony.value, force)
  }

  /// A soft stroke shows even while a hard one is still falling.
  private static func strike(_ meter: inout Float, to height: Float) {
    meter = min(1, max(height, meter + 0.27))
  }
}

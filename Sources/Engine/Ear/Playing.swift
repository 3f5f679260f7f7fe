/// Whoever can strike a sound.
enum Player: UInt8, Sendable {
  case kick, snare, hat
  /// Any instrument that has a pitch.
  case note
  /// The one that has the melody.
  case lead

  /// Whether it carries a groove.
  var isHeavy: Bool { self == .kick || self == .snare }
}

struct Stroke: Sendable {
  let player: Player
  private let steps: UInt8

  init(_ player: Player, height: Float) {
    self.player = player
    steps = UInt8(height.clamped(to: 0...1) * 255 + 0.5)
  }

  /// How hard it is beside that player's other strokes, up to 1.
  var height: Float { Float(steps) / 255 }
}

/// What is held at a moment. Ten hours of these are kept, so each field is a byte.
struct Lines: Sendable {
  /// MIDI note numbers, or 0.
  var bass: UInt8 = 0
  var melody: UInt8 = 0
  /// From 0 for C to 11, or -1.
  var chord: Int8 = -1
  /// How loud the melody is beside its other notes, in 255ths.
  var voice: UInt8 = 0
  /// How hard the music is, in 255ths; nil in silence.
  var force: UInt8?
}

/// What the band does in one tick.
struct Playing: Sendable {
  var strokes: [Stroke] = []
  var lines: Lines = Lines()
  /// The root of the song's home chord, if the whole song is known.
  var home: Int?
}

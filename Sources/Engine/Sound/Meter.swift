/// A measure of the sound that formulas read. Takes keep them by position, so a new one goes last.
package enum Meter: Int, CaseIterable, Sendable {
  case level, bass, mid, treble, beat, listening, energy, build, drop, progress
  case kick, snare, hat, bassNote, melody, chord, tune, lead, harmony, force
  /// 1 where the house band must not play, even in silence: under a sound file, or in a jam.
  case tacet

  /// The values of all of them, by position.
  package typealias Values = SIMD32<Float>

  /// Those that the house band plays.
  static let ofBand: [Meter] = Array(allCases[kick.rawValue...force.rawValue])

  /// Whether it is a whole number, which has nothing between one value and the next.
  var isNote: Bool { self == .bassNote || self == .melody || self == .chord }

  /// With no sound.
  var rest: Float { self == .chord ? -1 : self == .tune ? 0.5 : 0 }

  package var range: ClosedRange<Float> {
    switch self {
    case .bassNote, .melody: 0...127
    case .chord: -1...11
    case .harmony: -1...1
    default: 0...1
    }
  }

  /// How many steps a take can store in each whole one. Most from energy on move so slowly that 255ths would show.
  package var steps: Float {
    isNote ? 1 : rawValue < Meter.energy.rawValue ? 255 : self == .harmony ? 32767 : 65535
  }

  /// Nil for one that formulas cannot name.
  var meaning: String? {
    switch self {
    case .level: "how loud the sound is, from 0 to 1"
    case .bass: "how loud its low notes are, from 0 to 1"
    case .mid: "how loud its middle notes are, from 0 to 1"
    case .treble: "how loud its high notes are, from 0 to 1"
    case .beat: "jumps to 1 at each kick drum that is heard, and falls back to 0"
    case .listening: "1 while there is sound; 0 with no source, or after five seconds of silence"
    case .energy: "from 0 in a quiet passage to 1 when the music is loud, full and driven by a kick"
    case .build: "rises from 0 to 1 over the bars before a drop in a sound file, and is then 0"
    case .drop: "1 as a much stronger section begins, and 0 again six beats later; with live sound, 3 s later"
    case .progress: "from 0 to 1 through a sound file"
    case .kick: "jumps at each stroke of the kick drum, up to 1 for a hard one, and falls in 0.2 s"
    case .snare: "the same for the snare drum, or a clap"
    case .hat: "the same for the hi-hat"
    case .bassNote: "the bass's note as a MIDI number, or 0 if there is none"
    case .melody: "the melody's note as a MIDI number, or 0 if there is none"
    case .chord: "the chord's root, from 0 for C to 11 for B, or -1 if there is none"
    case .tune: "the melody's height from 0 to 1 within its recent range; it glides, and holds through rests"
    case .lead: "how strongly the leading voice sounds, from 0 to 1; it jumps at each new note"
    case .harmony: "0 on the song's home chord, and toward -1 or 1 for a stranger one; it glides"
    case .force: "how hard the music is at any volume, from 0 for a solo piano to 1 for metal"
    case .tacet: nil
    }
  }
}

extension Meter.Values {
  static let atRest: Meter.Values = Meter.allCases.reduce(into: .zero) { $0[$1.rawValue] = $1.rest }
  private static let notes: SIMDMask<SIMD32<Int32>> =
    Meter.allCases.reduce(into: Meter.Values.zero) { $0[$1.rawValue] = $1.isNote ? 1 : 0 } .> 0

  /// That `share` of the way to `other`. Notes stay as they are.
  func moved(toward other: Meter.Values, _ share: Float) -> Meter.Values {
    (self + (other - self) * share).replacing(with: self, where: Self.notes)
  }
}

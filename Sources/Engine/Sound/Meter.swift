/// A measure of the sound that formulas read. Takes keep them by position, so a new one goes last.
package enum Meter: Int, CaseIterable, Sendable {
  case level, bass, mid, treble, beat, listening, energy, build, drop, progress
  case kick, snare, hat, bassNote, melody, chord, tune, lead, harmony, force
  /// 1 where the house band must not play, even in silence: under a sound file, or in a jam.
  case tacet
  case hit, drive
  /// 1 where those two were heard. Older takes, and a caller's bare loudness, do not have them.
  case hearsBand

  /// The values of all of them, by position.
  package typealias Values = SIMD32<Float>

  static let withStandIns: [Meter] = allCases.filter(\.hasStandIn)

  /// Whether the house band plays it.
  var isOfBand: Bool { (Meter.kick.rawValue...Meter.force.rawValue).contains(rawValue) }

  /// Whether it moves with no sound too.
  var hasStandIn: Bool { isOfBand || self == .hit || self == .drive }

  /// Whether it is a whole number, which has nothing between one value and the next.
  @inline(__always) var isNote: Bool { self == .bassNote || self == .melody || self == .chord }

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
    switch self {
    case .level, .bass, .mid, .treble, .beat, .listening: 255
    case .bassNote, .melody, .chord: 1
    // These rest in the middle of their range, which must be a step.
    case .tune: 65534
    case .harmony: 32767
    default: 65535
    }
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
    case .hit: "jumps on the drums, or on the notes where there are none; with no sound, on each beat"
    case .drive: "low in a breakdown, high in a drop, 0 while the band stops, and 0.6 with no sound"
    case .tacet, .hearsBand: nil
    }
  }
}

extension Meter.Values {
  static let atRest: Meter.Values = Meter.allCases.reduce(into: .zero) { $0[$1.rawValue] = $1.rest }
  /// 1 for each meter that can lie between two values.
  private static let smooth: Meter.Values = Meter.allCases.reduce(into: .one) {
    $0[$1.rawValue] = $1.isNote ? 0 : 1
  }

  /// The same source, with nothing to hear from it.
  var hushed: Meter.Values {
    [Meter.listening, .tacet, .hearsBand].reduce(into: .atRest) { $0[$1.rawValue] = self[$1.rawValue] }
  }

  /// What the band played, with the house band kept out if there was sound. All else is as in silence.
  var bandOnly: Meter.Values {
    var meters = Meter.Values.atRest
    for meter in Meter.withStandIns where meter.isOfBand { meters[meter.rawValue] = self[meter.rawValue] }
    meters[Meter.tacet.rawValue] = Swift.max(self[Meter.tacet.rawValue], self[Meter.listening.rawValue])
    return meters
  }

  /// That `share` of the way to `other`. Notes stay as they are.
  func moved(toward other: Meter.Values, _ share: Float) -> Meter.Values {
    self + (other - self) * (Self.smooth * share)
  }
}

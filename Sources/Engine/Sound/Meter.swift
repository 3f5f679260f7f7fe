/// A measure of the sound that formulas read, from 0 to 1. Takes keep them by position, so a new one goes last.
package enum Meter: Int, CaseIterable, Sendable {
  case level, bass, mid, treble, beat, listening, energy, build, drop, progress

  /// The values of all of them, by position.
  package typealias Values = SIMD16<Float>

  /// How many steps above 0 a take can store. Those from energy on move so slowly that 255ths would show.
  package var steps: Float { rawValue < Meter.energy.rawValue ? 255 : 65535 }

  var meaning: String {
    switch self {
    case .level: "how loud the sound is, from 0 to 1"
    case .bass: "how loud its low notes are, from 0 to 1"
    case .mid: "how loud its middle notes are, from 0 to 1"
    case .treble: "how loud its high notes are, from 0 to 1"
    case .beat: "jumps to 1 at each kick drum, and falls back to 0"
    case .listening: "1 while there is sound; 0 with no source, or after five seconds of silence"
    case .energy: "from 0 in a quiet passage to 1 when the music is loud, full and driven by a kick"
    case .build: "rises from 0 to 1 over the bars before a drop in a sound file, and is then 0"
    case .drop: "1 as a much stronger section begins, and 0 again six beats later; with live sound, 3 s later"
    case .progress: "from 0 to 1 through a sound file"
    }
  }
}

import PhaseloopBase

/// Hears what a band plays. Its networks each answer twice: soon, for live sound, and later but surer, for a file.
struct Ear: Sendable {
  enum Timing: Sendable { case live, ahead }

  /// The notes are looked at on every third tick.
  static let ticksPerLook: Int = 3

  private var samples: [Float] = Array(repeating: 0, count: PitchGrid.longestWindow)
  private var bands: DrumBands = DrumBands()
  private var strokes: StrokeDetector
  private var notes: NoteDetector
  private var forceMeter: ForceMeter = ForceMeter()
  private var lines: Lines = Lines()
  private var ticks: Int = 0

  init(_ timing: Timing) {
    strokes = StrokeDetector(timing)
    notes = NoteDetector(timing)
    // A song's first stroke is only plain against the silence before it.
    for _ in 0...Tick.rate {
      bands.hear(samples)
      _ = strokes.hear(bands)
    }
  }

  /// How many ticks late it tells of the lines and the lead, and of the other strokes.
  var delays: (lines: Int, strokes: Int) { (notes.delay * Self.ticksPerLook + 2, strokes.delay) }

  /// `block` is a tick of mono sound.
  mutating func hear(_ block: [Float]) -> Playing {
    samples.push(contentsOf: block)
    bands.hear(samples)
    var playing = Playing(strokes: strokes.hear(bands))
    let force = forceMeter.hear(bands, playing)
    ticks += 1
    if ticks % Self.ticksPerLook == 0 {
      let look = notes.hear(samples)
      lines = look.lines
      lines.force = force.map { UInt8($0 * 255) }
      if look.isNewNote {
        playing.strokes.append(Stroke(.lead, height: 0.6 + 0.4 * Float(lines.voice) / 255))
      }
    }
    playing.lines = lines
    return playing
  }
}

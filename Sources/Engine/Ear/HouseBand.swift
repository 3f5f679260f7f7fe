import PhaseloopBase

/// The band that plays when there is nothing to hear: four bars, as the meters would show them. It depends only on the beat, so
/// it needs no state, and has always been playing.
struct HouseBand {
  static var beats: Double { 16 }

  private static let softness: Float = 0.6
  // An eighth note to a character, or to a number. A 0 holds the note before it.
  private static let drums: [(player: Player, bar: String)] = [
    (.kick, "X...X..."), (.snare, "..X...X."), (.hat, "xXxXxXxX"),
  ]
  private static let melody: [UInt8] = [
    64, 0, 67, 69, 72, 0, 0, 71, 69, 0, 64, 0, 60, 0, 62, 64, 65, 0, 69, 72, 76, 0, 74, 72, 74, 0, 71, 0, 67,
    0, 62, 0,
  ]
  private static let chords: [Int8] = [0, 9, 5, 7]
  private static var ticksPerEighth: Int { Tick.rate / 4 }

  /// At the usual tempo. It is played a few times over, so that its end runs on into its start.
  private static let played: MeterRecord = {
    var meters = BandMeters()
    var playing = Playing(lines: Lines(voice: UInt8(255 * softness), force: 77), home: 0)
    let count = melody.count * ticksPerEighth
    let rows = (0...3 * count).map { (tick: Int) in
      playing.strokes = []
      if tick % ticksPerEighth == 1 { play(eighth: tick % count / ticksPerEighth, into: &playing) }
      var frame = SoundFrame()
      meters.show(playing, in: &frame)
      return frame.meters
    }
    return MeterPast(rows).record
  }()

  private static func play(eighth: Int, into playing: inout Playing) {
    for (player, bar) in drums {
      let mark = Array(bar)[eighth % 8]
      if mark != "." { playing.strokes.append(Stroke(player, height: softness * (mark == "X" ? 1 : 0.6))) }
    }
    playing.lines.chord = chords[eighth / 8]
    playing.lines.bass = UInt8(33 + (chords[eighth / 8] + 3) % 12)
    guard melody[eighth] > 0 else { return }
    playing.lines.melody = melody[eighth]
    playing.strokes.append(Stroke(.lead, height: softness))
  }

  /// A loop may have room for only this many of its beats. The last of those then turns into the last of all.
  let period: Double
  private let played: MeterRecord = Self.played

  /// Replaces each beat with its reading. The period must be the whole of its beats.
  func read(_ meter: Meter, isSoft: Bool, atBeats beats: UnsafeMutablePointer<Double>, count: Int) {
    var start = Double.nan
    for k in 0..<count {
      // Neighbours mostly lie in the same lap.
      if !(beats[k] >= start && beats[k] < start + Self.beats - 1e-6) {
        start = period * (beats[k] / period + 1e-10).rounded(.down)
      }
      beats[k] =
        (Self.beats - (beats[k] - start)).clamped(to: 0...Self.beats) * Double(2 * Self.ticksPerEighth)
    }
    played.read(meter, isSoft: isSoft, ticksAgo: beats, count: count)
  }

  @inline(__always) func reading(of meter: Meter, atBeat beat: Double, isSoft: Bool) -> Double {
    @inline(__always) func reading(beatsBeforeEnd: Double) -> Double {
      let ticks = beatsBeforeEnd.clamped(to: 0...Self.beats) * Double(2 * Self.ticksPerEighth)
      return played.value(of: meter, ticksAgo: ticks, isSoft: isSoft)
    }
    let place = beat - period * (beat / period + 1e-10).rounded(.down)
    let own = reading(beatsBeforeEnd: Self.beats - place)
    guard period < Self.beats, place > period - 1, !meter.isNote else { return own }
    return mix(own, reading(beatsBeforeEnd: period - place), ease(place - period + 1))
  }
}

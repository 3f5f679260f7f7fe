import PhaseloopBase

/// The band that plays when there is nothing to hear: four bars, as the meters would show them. It depends only on the beat, so
/// it needs no state, and has always been playing.
enum HouseBand {
  static let beats: Double = 16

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
  private static let ticksPerEighth: Int = Tick.rate / 4

  /// For each tick at the usual tempo. They are those of the second time through, which runs on into itself.
  private static let rows: [Meter.Values] = {
    var meters = BandMeters()
    var playing = Playing(lines: Lines(voice: UInt8(255 * softness), force: 77), home: 0)
    let count = melody.count * ticksPerEighth
    return (0..<3 * count).map { (tick: Int) in
      playing.strokes = []
      if tick % ticksPerEighth == 1 { play(eighth: tick % count / ticksPerEighth, into: &playing) }
      var frame = SoundFrame()
      meters.show(playing, in: &frame)
      return frame.meters
    }.suffix(count)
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

  /// A loop may have room for only the first `period` beats. Its last beat then turns into the last of all.
  static func reading(of meter: Meter, atBeat beat: Double, period: Double) -> Double {
    let place = flooredRemainder(beat + 1e-9, period)
    let own = reading(of: meter, at: place)
    guard period < beats, place > period - 1, !meter.isNote else { return own }
    return mix(own, reading(of: meter, at: place + beats - period), ease(place - period + 1))
  }

  private static func reading(of meter: Meter, at place: Double) -> Double {
    let rows = rows
    let tick = (place * Double(2 * ticksPerEighth)).clamped(to: 0...Double(rows.count))
    let earlier = Double(rows[Int(tick) % rows.count][meter.rawValue])
    let later = Double(rows[(Int(tick) + 1) % rows.count][meter.rawValue])
    return meter.isNote ? later : mix(earlier, later, tick - Double(Int(tick)))
  }
}

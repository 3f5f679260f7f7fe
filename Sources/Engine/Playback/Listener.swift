import PhaseloopBase

/// Turns what is heard and tapped in a tick into commands, the same live and in an export.
package struct Listener: Sendable {
  /// When a source ends, `listening` falls by this many 255ths a tick. The house band comes and goes as fast.
  private static let afterglowStep: Int = 3

  package var metronome: Metronome
  /// Where a sound file is in this tick.
  private(set) var place: SongPlace?
  private let gain: Double?
  private var analyzer: Analyzer?
  private var pulse: Pulse = .none
  private var afterglow: Int = 0
  private var bars: BarTracker = BarTracker()
  private var yieldsToTake: Bool = false
  /// The first tick of the song whose strokes have not been shown.
  private var nextSongTick: Int = 0
  /// While someone jams, the house band rests.
  package var isJamming: Bool = false
  /// In 255ths, which a take stores exactly.
  private var tacet: Int = 0

  package init(gain: Double?, bpm: Double) {
    self.gain = gain
    metronome = Metronome(bpm: bpm)
  }

  package var isListening: Bool { analyzer != nil }

  /// What is shown while there is no source.
  var silence: SoundFrame {
    var frame = SoundFrame(listening: Float(afterglow) / 255)
    frame[.tacet] = Float(tacet) / 255
    return frame
  }

  /// Forgets the last source.
  package mutating func startAfresh() { analyzer = Analyzer(gain: gain) }

  /// Call it before each tick of a sound file. The beat of a `take` that insists on it overrules the song's map.
  mutating func locate(at place: SongPlace?, under take: Take?) {
    self.place = place
    yieldsToTake = place?.map != nil && take?.insistsOnBeat == true
  }

  var replacesBeat: Bool { (isListening && !yieldsToTake) || metronome.isInHand }

  /// Whether a take's `command` gives way to what is heard or tapped.
  func replaces(_ command: Command) -> Bool {
    switch command {
    case .sound: isListening
    case .beat: replacesBeat
    default: false
    }
  }

  /// Every block becomes a command, so that a take loses none. `blocks` is nil when there is no source.
  package mutating func hear(_ blocks: [[Sample]]?, into commands: inout [Command]) {
    let before = tacet
    tacet = place != nil ? 255 : (tacet + (isJamming ? 1 : -1) * Self.afterglowStep).clamped(to: 0...255)
    guard let blocks else { return fadeOut(isChanging: tacet != before, into: &commands) }
    if !isListening { startAfresh() }
    for block in blocks {
      let known = knownPlaying()
      guard var frame = analyzer?.analyze(block, knowing: known, at: place) else { continue }
      frame[.tacet] = Float(tacet) / 255
      commands.append(.sound(frame))
      if let pulse = analyzer?.pulse { self.pulse = pulse }
    }
  }

  /// The window's place in a song does not move by exactly a tick each tick, and no stroke may be lost or come twice.
  private mutating func knownPlaying() -> Playing? {
    guard let place, let song = place.song else { return nil }
    let end = Tick.count(in: place.bandTime) + 1
    let start = abs(end - nextSongTick) < Tick.rate / 8 ? nextSongTick : end - 1
    nextSongTick = max(start, end)
    return song.playing(in: start..<nextSongTick)
  }

  /// A take that is playing keeps its own beat, unless that is replaced.
  mutating func keepTime(of clock: BeatClock, underTake: Bool, into commands: inout [Command]) {
    let setsBeat = !underTake || replacesBeat
    // The target is set before the tick moves it on.
    let known = place.flatMap { $0.map?.hasPulse == true ? $0.song?.beat(at: $0.time - Tick.duration) : nil }
    if known == nil, let features = analyzer?.features {
      metronome.moveBarLine(
        by: bars.correction(to: metronome.source == .music ? clock.target : nil, hearing: features))
    }
    let beat = metronome.tick(target: clock.target, pulse: known.map(Pulse.known) ?? pulse)
    if case .heard = pulse { pulse = .coasting }
    if let beat, setsBeat { commands.append(.beat(beat)) }
  }

  private mutating func fadeOut(isChanging: Bool, into commands: inout [Command]) {
    if isListening { afterglow = 255 }
    analyzer = nil
    pulse = .none
    // A take's sound must not be cut into.
    guard afterglow > 0 || isChanging && !commands.contains(where: \.isSound) else { return }
    afterglow = max(0, afterglow - Self.afterglowStep)
    commands.append(.sound(silence))
  }
}

import PhaseloopBase

/// Finds the beat in MIDI clock. Its pulses arrive in bunches, so a line is fitted through the last few beats.
package struct MIDIClock: Sendable {
  package enum Message: Sendable {
    case pulse, start, stop, resume
    /// The next pulse is this many sixteenth notes into the song.
    case position(sixteenths: Int)
  }

  private static let pulsesPerBeat: Int = 24
  private static let remembered: Int = 6 * pulsesPerBeat
  /// After this long without a pulse, the clock is gone.
  private static let patience: Int = Tick.count(in: 1.2)

  /// The ticks that the last pulses came at.
  private var arrivals: [Int] = []
  /// The number of the next pulse, from the start of the song.
  private var next: Int = 0
  /// Where the song stands while it is stopped. Pulses go on meanwhile, and keep the tempo.
  private var stoppedAt: Int?
  private var port: Int?
  private var tick: Int = 0
  private var hasNews: Bool = false

  /// Only one sender is followed at a time.
  package mutating func receive(_ message: Message, from port: Int) {
    guard self.port ?? port == port else { return }
    switch message {
    case .pulse:
      self.port = port
      arrivals.append(tick)
      if arrivals.count > Self.remembered { arrivals.removeFirst() }
      next += 1
      hasNews = hasNews || next % (Self.pulsesPerBeat / 4) == 0
    case .start:
      stoppedAt = nil
      play(from: 0)
    case .stop: stoppedAt = stoppedAt ?? next
    case .resume: if let pulse = stoppedAt.take() { play(from: pulse) }
    case .position(let sixteenths):
      let pulse = sixteenths * Self.pulsesPerBeat / 4
      if stoppedAt == nil { play(from: pulse) } else { stoppedAt = pulse }
    }
  }

  private mutating func play(from pulse: Int) {
    next = pulse
    // A sender that sends no clock while it is stopped has left a gap.
    if let last = arrivals.last, tick - last > Tick.rate / 8 { arrivals = [] }
  }

  var isRunning: Bool { port != nil }

  /// Where the music is at the start of this tick, whenever that has become clearer.
  mutating func advance() -> Beat? {
    defer { tick += 1 }
    if let last = arrivals.last, tick - last > Self.patience {
      arrivals = []
      port = nil
    }
    guard hasNews, arrivals.count >= Self.pulsesPerBeat / 2 else { return nil }
    hasNews = false
    let count = Double(arrivals.count)
    let middle = (count - 1) / 2
    let ages = arrivals.map { Double(tick - $0) }
    let meanAge = ages.reduce(0, +) / count
    let moment = ages.indices.reduce(0) { $0 - (Double($1) - middle) * ages[$1] }
    let ticksPerPulse = moment / (count * (count * count - 1) / 12)
    let bpm = Beat.ticksPerMinute / (ticksPerPulse * Double(Self.pulsesPerBeat))
    guard Beat.tempos.contains(bpm) else { return nil }
    let pulses = Double(next) - count + middle + meanAge / ticksPerPulse
    return Beat(count: pulses / Double(Self.pulsesPerBeat), bpm: (bpm * 100).rounded() / 100)
  }
}

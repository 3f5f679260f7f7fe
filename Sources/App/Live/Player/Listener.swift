import PhaseloopEngine

/// Turns what is heard in a tick into commands.
struct Listener {
  /// When a source ends, `listening` falls by this many 255ths a tick.
  private static let afterglowStep: Int = 3

  private(set) var isListening: Bool = false
  private let gain: Double?
  private var analyzer: Analyzer?
  private var afterglow: Int = 0

  init(gain: Double?) { self.gain = gain }

  /// Forgets the last source.
  mutating func startAfresh() {
    analyzer = Analyzer(gain: gain)
    isListening = true
  }

  /// `blocks` is nil when there is no source. Every block becomes a command, so that a take loses none.
  mutating func tick(hearing blocks: [[Sample]]?, into commands: inout [Command]) {
    guard let blocks else { return fadeOut(into: &commands) }
    if !isListening { startAfresh() }
    for block in blocks {
      if let frame = analyzer?.analyze(block) { commands.append(.sound(frame)) }
    }
  }

  private mutating func fadeOut(into commands: inout [Command]) {
    if isListening { afterglow = 255 }
    isListening = false
    guard afterglow > 0 else { return }
    afterglow -= Self.afterglowStep
    commands.append(.sound(SoundFrame(listening: Float(afterglow) / 255)))
  }
}

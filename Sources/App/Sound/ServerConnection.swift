import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopPulse

/// Keeps a recording from the sound server open, through changes of default, unplugging and restarts.
package struct ServerConnection {
  /// A server that takes longer than this to answer counts as absent, until it does.
  private static let patience: Seconds = 3
  private static let mostLatency: Seconds = 1
  /// No event says that a latency has changed.
  private static let latencyInterval: Seconds = 0.5

  /// Whether there has been a server to talk to.
  private(set) var hasAnswered: Bool = false
  /// False while a first attempt may yet work.
  private(set) var isMissing: Bool = false
  private let word: String?
  private var server: SoundServer?
  private var recording: Recording?
  private var lastAttempt: Seconds = -.infinity
  private var lastMeasure: Seconds = -.infinity
  private var lastFailure: Seconds = -.infinity
  /// Part of a name means the first device that had it, and never another that has it too.
  private var chosenName: String?

  /// `word` is "mic", "system", or part of a device's name. With nil it records nothing, and only knows the latency.
  init(word: String?) { self.word = word }

  var deviceName: String? { recording?.source.name }

  /// The ticks until the default speakers play what they are given, as the server reports it. 0 for any other source.
  var latency: Int {
    guard word == nil || recording.map({ $0.source.isMonitor && $0.source.isDefault }) == true else {
      return 0
    }
    return Tick.count(in: min(Self.mostLatency, server?.outputLatency ?? 0))
  }

  /// The server's sources, for a listing; nil if none answers.
  package static func sources() -> [SoundSource]? {
    let server = SoundServer()
    let deadline = Host.now + patience
    while server.sources == nil, !server.isGone, Host.now < deadline {
      server.poll()
      Host.sleep(seconds: 0.002)
    }
    return server.sources
  }

  /// What has been heard since the last call.
  mutating func poll() -> [Sample] {
    if server == nil, Host.now - lastAttempt >= 1 {
      server = SoundServer()
      lastAttempt = Host.now
    }
    server?.poll()
    if server?.isGone == true { hangUp() }
    guard let server, let sources = server.sources else {
      isMissing = isMissing || Host.now - lastAttempt > Self.patience
      return []
    }
    hasAnswered = true
    if Host.now - lastMeasure > Self.latencyInterval {
      server.measureLatency()
      lastMeasure = Host.now
    }
    let wanted = choose(among: sources)
    if wanted?.identity != recording?.source.identity {
      recording =
        Host.now - lastFailure < 1 ? nil : wanted.flatMap { Recording($0, on: server, rate: Audio.rate) }
    }
    let samples = recording?.read()
    if samples == nil, recording.take() != nil { lastFailure = Host.now }
    isMissing = recording == nil
    return samples ?? []
  }

  mutating func hangUp() {
    recording = nil
    server = nil
    isMissing = true
  }

  private mutating func choose(among sources: [SoundSource]) -> SoundSource? {
    guard let word else { return nil }
    if let chosenName { return sources.first { $0.name == chosenName } }
    let source = sources.source(for: word)
    if !["mic", "system"].contains(where: word.matches) { chosenName = source?.name }
    return source
  }
}

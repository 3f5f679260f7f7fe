import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopPulse

/// Keeps recordings from the sound server open, through changes of default, unplugging and restarts.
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
  private let choice: SoundChoice
  private var server: SoundServer?
  /// As the server last listed them, and those of them that were chosen.
  private var sources: [SoundSource] = []
  private var chosen: [SoundSource] = []
  private var recordings: [Recording] = []
  private var probe: LatencyProbe?
  private var hasToldOfLatency: Bool = false
  private var lastAttempt: Seconds = -.infinity
  private var lastMeasure: Seconds = -.infinity
  /// Each is left alone for a second.
  private var failures: [(source: SoundSource, time: Seconds)] = []
  /// Part of a name means the first device that had it, and never another that has it too.
  private var chosenName: String?

  /// With `nothing`, it only knows the latency of the default speakers.
  init(to choice: SoundChoice) { self.choice = choice }

  /// One for each stream, so a name may come twice.
  var sourceNames: [String] { recordings.map(\.source.name) }

  /// The ticks until the speakers play what they are given, as the server reports it. 0 for a microphone.
  var latency: Int { Tick.count(in: min(Self.mostLatency, probe?.latency ?? 0)) }

  /// Once, for speakers that are plainly late.
  mutating func takeNewsOfLatency() -> String? {
    guard !hasToldOfLatency, let seconds = probe?.latency, seconds > 0.15 else { return nil }
    hasToldOfLatency = true
    return "the speakers play \(Int(1000 * seconds)) ms late, so the picture waits for them"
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
    failures.removeAll { Host.now - $0.time >= 1 }
    if sources != self.sources { choose(among: sources) }
    recordings = chosen.compactMap { record($0, on: server) }
    isMissing = recordings.isEmpty
    if Host.now - lastMeasure > Self.latencyInterval { measureLatency(on: server) }
    return Recording.mix(recordings)
  }

  mutating func hangUp() {
    (recordings, probe, server) = ([], nil, nil)
    isMissing = true
  }

  private mutating func choose(among sources: [SoundSource]) {
    self.sources = sources
    chosen = sources.filter { chosenName == nil || $0.name == chosenName }.chosen(by: choice)
    if !choice.isReserved { chosenName = chosenName ?? chosen.first?.name }
  }

  private mutating func record(_ source: SoundSource, on server: SoundServer) -> Recording? {
    guard !failures.contains(where: { $0.source == source }) else { return nil }
    let known = recordings.first {
      $0.source.identity == source.identity && $0.source.stream == source.stream
    }
    if let recording = known ?? Recording(source, on: server, rate: Audio.rate), recording.read() {
      return recording
    }
    failures.append((source, Host.now))
    return nil
  }

  private mutating func measureLatency(on server: SoundServer) {
    lastMeasure = Host.now
    let speakers = recordings.first?.source.speakers
    if choice != .nothing, speakers == nil {
      probe = nil
    } else if probe?.speakers != speakers || probe?.measure() != true {
      probe = LatencyProbe(speakers: speakers, on: server, rate: Audio.rate)
    }
  }
}

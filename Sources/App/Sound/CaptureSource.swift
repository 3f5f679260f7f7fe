import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopSDL

/// A microphone, a monitor of the speakers, or one program. While there is none it gives silence, and keeps looking.
package final class CaptureSource: AudioSource {
  private static let longestStall: Int = 5 * Tick.rate

  package let source: SoundChoice
  package let place: SongPlace? = nil
  private var server: ServerConnection
  /// For a machine with no sound server, which has no monitors either.
  private var direct: DeviceConnection?
  private let players: PlayerWatch?
  /// A little is kept in hand, to ride out bursts.
  private var buffer: SoundBuffer<[Sample]> = SoundBuffer(limit: Tick.rate / 2, inHand: 8, hurries: true)
  private var samples: [Sample] = []
  /// Of the device or the programs that it hears now.
  private var names: [String] = []
  /// All that it has said that it listens to; nil until it has said anything.
  private var told: Set<String>?
  private var ticksWithoutBlocks: Int = 0

  /// Nil for `nothing`.
  package init?(source: SoundChoice, artwork: Artwork) {
    guard source != .nothing else { return nil }
    let isPlayed = source == .system || source.program != nil
    players = isPlayed ? PlayerWatch(only: source.program, artwork: artwork) : nil
    self.source = source
    server = ServerConnection(to: source)
    direct = isPlayed ? nil : DeviceConnection(microphone: source)
  }

  package var playing: NowPlaying? { players?.playing }

  package func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]] {
    ticksWithoutBlocks += 1
    poll(hasStalled: !names.isEmpty && ticksWithoutBlocks > Self.longestStall)
    if let news = takeNews() ?? server.takeNewsOfLatency() { announce(news) }
    buffer.append(samples.takeBlocks())
    // A monitor gives its sound before the speakers do.
    let blocks = buffer.take(holding: max(0, delay + server.latency), early: ticksToFollow)
    if let blocks, !blocks.isEmpty {
      ticksWithoutBlocks = 0
      return blocks
    }
    return blocks == nil || names.isEmpty ? [Audio.silentBlock] : []
  }

  private func poll(hasStalled: Bool) {
    if hasStalled { server.hangUp() } else { samples += server.poll() }
    if server.hasAnswered { direct = nil }
    guard server.isMissing else { return }
    direct?.poll(hasStalled: hasStalled)
    if let device = direct?.device { samples += device.read(count: device.queued) }
  }

  /// Each outage is told of once.
  private func takeNews() -> String? {
    let heard = direct?.device?.name.map { [$0] } ?? server.sourceNames
    let isMissing = server.isMissing && direct?.isMissing != false
    guard heard != names || (isMissing && told == nil) else { return nil }
    (names, ticksWithoutBlocks) = (heard, 0)
    defer { told = Set(heard).union(told ?? []) }
    // A program stops and starts with every pause and song.
    if source.program != nil, told?.isSuperset(of: heard) == true { return nil }
    if !heard.isEmpty { return "listening to " + Set(heard).sorted().joined(separator: " and ") }
    if told != nil { return "the sound device went away; waiting for it" }
    let hint = " (see `phaseloop list audio`)"
    return source.program.map { "waiting for \(quoted($0)) to play" + hint }
      ?? "no sound device for \(quoted(source.word)); waiting for one" + hint
  }
}

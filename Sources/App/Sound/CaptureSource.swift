import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopSDL

/// A microphone, or a monitor of the speakers. While there is none it gives silence, and keeps looking.
package final class CaptureSource: AudioSource {
  private static let longestStall: Int = 5 * Tick.rate

  /// "mic", "system", or part of a device's name.
  package let source: String
  package let isOver: Bool = false
  package let place: SongPlace? = nil
  private var server: ServerConnection
  /// For a machine with no sound server, which has no monitors either.
  private var direct: DeviceConnection?
  private let players: PlayerWatch?
  /// A little is kept in hand, to ride out bursts.
  private var buffer: SoundBuffer<[Sample]> = SoundBuffer(limit: Tick.rate / 2, inHand: 8, hurries: true)
  private var samples: [Sample] = []
  private var deviceName: String?
  private var hasSpoken: Bool = false
  private var ticksWithoutBlocks: Int = 0

  package init(source: String, artwork: Artwork) {
    players = source.matches("system") ? PlayerWatch(artwork: artwork) : nil
    self.source = source
    server = ServerConnection(word: source)
    guard !source.matches("system") else { return }
    direct = DeviceConnection {
      guard let system = try? AudioSystem(), let found = system.microphones.source(for: source) else {
        return nil
      }
      return try? AudioDevice(on: system, name: found.identity, capturing: true, rate: Audio.rate)
    }
  }

  package var playing: NowPlaying? { players?.playing }

  package func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]] {
    ticksWithoutBlocks += 1
    poll(hasStalled: deviceName != nil && ticksWithoutBlocks > Self.longestStall)
    if let news = takeNews() { announce(news) }
    buffer.append(takingFrom: &samples)
    // A monitor gives its sound before the speakers do.
    let blocks = buffer.take(holding: max(0, delay + server.latency), early: ticksToFollow)
    if let blocks, !blocks.isEmpty {
      ticksWithoutBlocks = 0
      return blocks
    }
    return blocks == nil || deviceName == nil ? [Audio.silentBlock] : []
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
    let name = server.deviceName ?? direct?.device?.name
    let isMissing = server.isMissing && direct?.isMissing != false
    guard name != deviceName || (isMissing && !hasSpoken) else { return nil }
    let outage =
      deviceName == nil
      ? "no sound device for \(quoted(source)); waiting for one (see `phaseloop list audio`)"
      : "the sound device went away; waiting for it"
    deviceName = name
    hasSpoken = true
    ticksWithoutBlocks = 0
    return name.map { "listening to \($0)" } ?? outage
  }
}

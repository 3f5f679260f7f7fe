import GameLoop
import SDL
import Sound

/// The default speakers, opened when first needed and again after they go away.
final class Speaker {
  private var device: AudioDevice?
  private var callsUntilRetry: Int = 0

  /// The blocks that have been given and not heard yet; nil while there is nothing to play on.
  /// Call it once a tick.
  func backlog() -> Int? {
    if device?.isConnected == false { device = nil }
    callsUntilRetry -= 1
    if device == nil, callsUntilRetry < 0 {
      callsUntilRetry = 2 * Tick.rate
      if let system = try? AudioSystem(), !system.deviceNames(capturing: false).isEmpty {
        device = try? AudioDevice(on: system, name: nil, capturing: false, rate: Audio.rate)
      }
    }
    return device.map { ($0.queued + AudioDevice.bufferLength) / Audio.blockLength }
  }

  func play(_ block: [Sample]) { device?.play(block) }

  /// For sound that comes a tick at a time: keeps a little in hand, and never lets it pile up.
  func playSteadily(_ block: [Sample]) {
    guard let backlog = backlog(), backlog < 20 else { return }
    for _ in 0..<(device?.queued == 0 ? 4 : 0) { play(Audio.silentBlock) }
    play(block)
  }
}

/// Plays a sound file, and gives each block to the picture at the moment that it is heard.
final class FilePlayer: LiveSound {
  /// Enough blocks ahead to ride out a slow frame.
  private static let lead: Int = 36

  private let file: SoundFile
  private let speaker: Speaker = Speaker()
  /// Given to the speakers and not yet to the picture.
  private var pending: [[Sample]] = []
  private var hasEnded: Bool = false
  private var hasComplained: Bool = false

  init(path: String) throws { file = try SoundFile(path: path) }

  func nextBlocks(telling announce: (String) -> Void) -> [[Sample]] {
    guard let backlog = speaker.backlog() else {
      if !hasComplained { announce("there are no speakers; the picture follows the file in silence") }
      hasComplained = true
      return [pending.isEmpty ? read(telling: announce) : pending.removeFirst()]
    }
    let heard: Int = pending.count - backlog
    for _ in 0..<max(0, Self.lead - backlog) {
      pending.append(read(telling: announce))
      speaker.play(pending[pending.count - 1])
    }
    // Ticks and the sound card both move in bursts, so only a real drift is corrected.
    let count: Int = min(pending.count, heard < -2 ? 0 : heard > 4 ? heard - 1 : 1)
    defer { pending.removeFirst(count) }
    return Array(pending.prefix(count))
  }

  private func read(telling announce: (String) -> Void) -> [Sample] {
    guard !hasEnded else { return Audio.silentBlock }
    do {
      if let block = try file.nextBlock() { return block }
      announce("the sound has ended")
    } catch {
      announce("\(error)")
    }
    hasEnded = true
    return Audio.silentBlock
  }
}

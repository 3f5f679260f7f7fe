import PhaseloopBase
import PhaseloopEngine
import Storage

/// Plays a sound file, and gives each block to the picture at the moment that it is heard.
final class FileSource: AudioSource {
  /// Enough blocks ahead to ride out a slow frame.
  private static let lead: Int = 36

  private let file: SoundFile
  private let speaker: Speaker = Speaker()
  /// Given to the speakers and not yet to the picture.
  private var pending: [[Sample]] = []
  /// Speakers that wake up take a few blocks and then pause, so those are silence.
  private var silenceToPlay: Int = 12
  private var ticksWithoutProgress: Int = 0
  private var blocksPastEnd: Int = 0
  private var hasComplained: Bool = false

  init(path: String) throws { file = try SoundFile(path: path) }

  var isOver: Bool { blocksPastEnd > Self.lead + Tick.rate / 2 }

  func nextBlocks(telling announce: (String) -> Void) -> [[Sample]] {
    guard let backlog = speaker.backlog() else {
      guard speaker.isMissing else { return [Audio.silentBlock] }
      if !hasComplained { announce("there are no speakers; the picture follows the file in silence") }
      hasComplained = true
      return [pending.isEmpty ? read(telling: announce) : pending.removeFirst()]
    }
    let heard: Int = pending.count - backlog
    for _ in 0..<max(0, Self.lead - backlog) {
      pending.append(silenceToPlay > 0 ? Audio.silentBlock : read(telling: announce))
      silenceToPlay -= 1
      speaker.play(pending[pending.count - 1])
    }
    // Ticks and the sound card both move in bursts, so only a real drift is corrected.
    let count: Int = min(pending.count, heard < -2 ? 0 : heard > 4 ? heard - 1 : 1)
    ticksWithoutProgress = count == 0 ? ticksWithoutProgress + 1 : 0
    guard ticksWithoutProgress < Tick.rate / 4 else { return [Audio.silentBlock] }
    defer { pending.removeFirst(count) }
    return Array(pending.prefix(count))
  }

  private func read(telling announce: (String) -> Void) -> [Sample] {
    if blocksPastEnd == 0 {
      do {
        if let block = try file.nextBlock() { return block }
        announce("the sound has ended")
      } catch {
        announce("\(error)")
      }
    }
    blocksPastEnd += 1
    return Audio.silentBlock
  }
}

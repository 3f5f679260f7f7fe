import Sound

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

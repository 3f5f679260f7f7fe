import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import Synchronization

/// Plays a sound file, and gives each block to the picture at the moment that it is heard.
final class FileSource: AudioSource {
  private let player: FilePlayer
  private let analysis: BackgroundWork<SongMap?>?
  private var hasStarted: Bool = false
  private var hasComplained: Bool = false
  private var ticksWithoutProgress: Int = 0

  init(_ player: FilePlayer, looksAhead: Bool) {
    self.player = player
    analysis = looksAhead ? BackgroundWork { player.analyse() } : nil
  }

  deinit { player.stop() }

  var isOver: Bool { player.state.withLock { $0.blocksPastEnd } > FilePlayer.lead + Tick.rate / 2 }

  var time: Seconds { player.state.withLock { Tick.seconds(in: $0.blocksRead - $0.pending.count - 1) } }

  var place: SongPlace { SongPlace(time: time, in: analysis?.answer ?? nil) }

  func nextBlocks(ticksToFollow: Int, telling announce: (String) -> Void) -> [[Sample]] {
    if !hasStarted { player.start() }
    hasStarted = true
    if let news = player.state.withLock({ $0.news.take() }) { announce(news) }
    guard player.state.withLock({ $0.hasNoSpeakers }) else {
      return heardBlocks(ticksToFollow: ticksToFollow)
    }
    if !hasComplained { announce("there are no speakers; the picture follows the file in silence") }
    hasComplained = true
    // With nothing to play on, the window's ticks set the pace.
    return player.state.withLock { $0.pending.isEmpty ? [] : [$0.pending.removeFirst()] }
  }

  private func heardBlocks(ticksToFollow: Int) -> [[Sample]] {
    let blocks = player.state.withLock { (state: inout FilePlayer.State) -> [[Sample]]? in
      guard let backlog = state.backlog else { return nil }
      let heard = state.pending.count - backlog - ticksToFollow
      // Ticks and the sound card both move in bursts, so only a real drift is corrected.
      let count = min(state.pending.count, heard < -3 ? 0 : heard > 3 ? heard : 1)
      defer { state.pending.removeFirst(count) }
      return Array(state.pending.prefix(count))
    }
    ticksWithoutProgress = blocks?.isEmpty == true ? ticksWithoutProgress + 1 : 0
    guard let blocks, ticksWithoutProgress < Tick.rate / 4 + ticksToFollow else { return [Audio.silentBlock] }
    return blocks
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import Synchronization

/// Plays songs, and gives each block to the picture at the moment that it is heard.
final class FileSource: AudioSource {
  let hasSeveralSongs: Bool
  /// The last block that the picture was given.
  private(set) var heard: Jukebox.Block = Jukebox.Block()
  private let player: FilePlayer
  private var hasStarted: Bool = false
  private var hasComplained: Bool = false
  private var ticksWithoutProgress: Int = 0

  init(_ jukebox: Jukebox) {
    player = FilePlayer(jukebox)
    hasSeveralSongs = jukebox.hasSeveral
  }

  deinit { player.stop() }

  var isOver: Bool { player.state.withLock { $0.blocksPastEnd - $0.pending.count } > Tick.rate / 2 }

  var playing: NowPlaying? { heard.song?.playing }

  var place: SongPlace? {
    heard.song.map { SongPlace(time: heard.time, in: heard.isSounding ? $0.map : nil) }
  }

  func follow(_ request: MusicRequest) { player.state.withLock { $0.requests.append(request) } }

  func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]] {
    if !hasStarted { player.start() }
    hasStarted = true
    while let news = player.state.withLock({ $0.news.isEmpty ? nil : $0.news.removeFirst() }) {
      announce(news)
    }
    let hasNoSpeakers = player.state.withLock { $0.hasNoSpeakers }
    if hasNoSpeakers, !hasComplained {
      announce("there are no speakers; the picture follows the file in silence")
      hasComplained = true
    }
    let blocks = player.state.withLock { (state: inout FilePlayer.State) -> [Jukebox.Block]? in
      // With nothing to play on, the window's ticks set the pace.
      guard
        let due = hasNoSpeakers ? 0 : state.backlog.map({ state.pending.count - $0 - ticksToFollow - delay })
      else { return nil }
      // Ticks and the sound card both move in bursts, so only a real drift is corrected.
      let count = min(state.pending.count, due < -3 ? 0 : due > 3 ? due : 1)
      defer { state.pending.removeFirst(count) }
      return Array(state.pending.prefix(count))
    }
    heard = blocks?.last ?? heard
    ticksWithoutProgress = blocks?.isEmpty == true ? ticksWithoutProgress + 1 : 0
    guard let blocks, ticksWithoutProgress < Tick.rate / 4 + ticksToFollow else { return [Audio.silentBlock] }
    return blocks.map(\.samples)
  }
}

import PhaseloopBase
import PhaseloopEngine
import Synchronization

/// Plays songs, and gives each block to the picture at the moment that it is heard.
package final class FileSource: AudioSource {
  package let hasSeveralSongs: Bool
  /// The last block that the picture was given.
  private(set) var heard: Jukebox.Block = Jukebox.Block()
  private let player: FilePlayer
  private var hasStarted: Bool = false
  private weak var warnedOf: Song?

  package init(_ jukebox: Jukebox) {
    player = FilePlayer(jukebox)
    hasSeveralSongs = jukebox.list.count > 1
  }

  deinit { player.stop() }

  /// Whether its last sound has been heard, and has died away.
  var isOver: Bool { player.state.withLock { $0.blocksPastEnd - $0.pending.count } > Tick.rate / 2 }

  package var playing: NowPlaying? { heard.song?.playing }

  package var place: SongPlace? {
    heard.song.map { SongPlace(time: heard.time, in: heard.isSounding ? $0.map : nil) }
  }

  package var lyrics: (captions: Captions, time: Seconds)? {
    heard.song?.lyrics?.captions.map { ($0, heard.time) }
  }

  /// Once for each song.
  package func takeLyricsWarnings() -> [String] {
    guard warnedOf !== heard.song, let lyrics = heard.song?.lyrics else { return [] }
    warnedOf = heard.song
    return lyrics.warnings
  }

  package func follow(_ request: MusicRequest) { player.state.withLock { $0.requests.append(request) } }

  package func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]] {
    if !hasStarted { player.start() }
    hasStarted = true
    player.state.withLock { exchange(&$0.news, with: []) }.forEach(announce)
    let blocks = player.state.withLock { (state: inout FilePlayer.State) -> [Jukebox.Block]? in
      // With nothing to play on, the window's ticks set the pace.
      guard !state.hasNoSpeakers else { return state.pending.take(early: state.pending.count) }
      guard let backlog = state.backlog else { return nil }
      return state.pending.take(holding: backlog + ticksToFollow + delay - FilePlayer.slack)
    }
    heard = blocks?.last ?? heard
    return blocks?.map(\.samples) ?? [Audio.silentBlock]
  }
}

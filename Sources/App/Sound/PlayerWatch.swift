import PhaseloopArtwork
import PhaseloopBase
import PhaseloopDesktop
import PhaseloopPosix
import Synchronization

/// Keeps up with what the desktop's music player is playing, from a thread of its own.
final class PlayerWatch: Sendable {
  private static let interval: Seconds = 0.5

  private let latest: Mutex<NowPlaying?> = Mutex(nil)

  init(only program: String?, artwork: Artwork) {
    try? startThread { [weak self] in
      var players = MediaPlayers(only: program)
      var last: (song: NowPlaying, covers: [FileRevision])?
      while self != nil {
        // A player may name a cover's file before it has written it.
        let found = players.song().map { (song: $0.song, covers: $0.covers.map(FileStatus.revision)) }
        if found?.song != last?.song || found?.covers != last?.covers {
          let playing = found.map { artwork.playing($0.song, covers: $0.covers.map(\.path)) }
          self?.latest.withLock { $0 = playing }
        }
        last = found
        Host.sleep(seconds: Self.interval)
      }
    }
  }

  var playing: NowPlaying? { latest.withLock { $0 } }
}

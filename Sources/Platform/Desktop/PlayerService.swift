import PhaseloopBase
import PhaseloopPosix
import Synchronization

/// Our own music on the desktop's bus, through MPRIS, for as long as this is held. It has a thread of its own.
package final class PlayerService {
  package struct State: Equatable, Sendable {
    /// Its cover is a picture's path.
    package var song: NowPlaying = NowPlaying()
    /// It differs from one song to the next.
    package var number: Int = 0
    package var length: Seconds?
    package var isPaused: Bool = false
    package var isShuffled: Bool = false
    package var hasSeveralSongs: Bool = false

    package init() {}
  }

  static let name: String = "\(MediaPlayers.prefix).phaseloop.instance\(getpid())"

  private let object: PlayerObject = PlayerObject()

  package init() { try? startThread { [object] in object.serve() } }

  deinit { object.isStopped.store(true, ordering: .relaxed) }

  /// Returns what the desktop has asked for since the last time.
  package func exchange(_ state: State, at time: Seconds) -> [MusicRequest] {
    object.shared.withLock { (shared: inout PlayerObject.Shared) in
      defer { shared = PlayerObject.Shared(state: state, time: time) }
      return shared.requests
    }
  }
}

import PhaseloopBase
import PhaseloopDesktop
import PhaseloopLive

/// Makes phaseloop one of the desktop's players, while it plays music of its own.
package struct DesktopControls {
  private var service: PlayerService?
  private var state: PlayerService.State = PlayerService.State()
  private weak var song: Song?

  package init() {}

  /// Tells the desktop what is playing, and returns what it has asked for.
  package mutating func exchange(_ music: FileSource?, controls: Interface.Music?) -> [MusicRequest] {
    guard let music, let controls, !music.isOver else {
      service = nil
      return []
    }
    if let heard = music.heard.song, heard !== song, let playing = heard.playing {
      (song, state.song, state.length) = (heard, playing, heard.statedLength)
      state.song.cover = heard.picture ?? ""
      state.number += 1
    }
    (state.isPaused, state.isShuffled) = (controls.isPaused, controls.isShuffled)
    state.hasSeveralSongs = controls.hasSeveralSongs
    service = service ?? PlayerService()
    return service?.exchange(state, at: music.heard.time) ?? []
  }
}

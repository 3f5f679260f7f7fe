import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// What the window hears: the source that was chosen, or for a while the music that was dropped on it.
package struct AudioInput {
  /// The ticks by which the picture is held back.
  package var delay: Int = 0
  package private(set) var source: (any AudioSource)?
  package private(set) var isDropped: Bool = false
  /// The device to go back to after dropped music.
  private var usualDevice: SoundChoice
  private let opener: Song.Opener
  /// Files that are dropped together come one by one.
  package var dropped: [String] = []
  private var opening: BackgroundWork<Result<Jukebox, any Error>>?

  package init(_ source: (any AudioSource)?, opener: Song.Opener) {
    self.source = source
    self.opener = opener
    usualDevice = (source as? CaptureSource)?.source ?? .nothing
  }

  package var music: FileSource? { source as? FileSource }

  /// How much has been heard of the file that the window was opened with, while that plays.
  package var timeInFile: Seconds? { isDropped ? nil : source?.place?.time }

  package mutating func listen(to device: SoundChoice) {
    usualDevice = device
    source = CaptureSource(source: device, artwork: opener.artwork)
    isDropped = false
  }

  /// Returns true as dropped music starts. Opening it may start ffmpeg, so what is playing goes on until then.
  package mutating func takeUpDropped() throws -> Bool {
    if !dropped.isEmpty {
      opening = BackgroundWork { [dropped, opener] in
        Result { try Jukebox(try SongList(dropped), opener: opener) }
      }
      dropped = []
    }
    guard let jukebox = opening?.answer else { return false }
    opening = nil
    source = FileSource(try jukebox.get())
    isDropped = true
    return true
  }

  /// What has been heard since the last tick; nil when there is no source.
  package mutating func nextBlocks(ticksToFollow: Int, telling announce: (String) -> Void) -> [[Sample]]? {
    if isDropped, music?.isOver == true {
      listen(to: usualDevice)
      return nil
    }
    return source?.nextBlocks(ticksToFollow: ticksToFollow, delay: delay, telling: announce)
  }
}

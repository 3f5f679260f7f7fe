import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// What the window hears: the source that was chosen, or for a while a file that was dropped on it.
struct AudioInput {
  /// The device to go back to after a dropped file.
  private var usualDevice: String?
  private var source: (any AudioSource)?
  private var isDropped: Bool = false
  private let looksAhead: Bool
  private var opening: (name: String, player: BackgroundWork<Result<FilePlayer, any Error>>)?

  init(_ source: (any AudioSource)?, looksAhead: Bool) {
    self.looksAhead = looksAhead
    self.source = source
    usualDevice = (source as? CaptureSource)?.source
  }

  /// How much has been heard of the file that the window was opened with, while that plays.
  var timeInFile: Seconds? { isDropped ? nil : (source as? FileSource)?.time }

  var place: SongPlace? { (source as? FileSource)?.place }

  mutating func listen(to device: String?) {
    usualDevice = device
    source = device.map(CaptureSource.init)
    isDropped = false
  }

  /// Opening it may start ffmpeg, so what is playing goes on until then.
  mutating func open(dropped path: String) {
    opening = (Path.name(of: path), BackgroundWork { Result { try FilePlayer(path: path) } })
  }

  /// Returns the name of a dropped file, as it starts.
  mutating func takeUpDropped() throws -> String? {
    guard let player = opening?.player.answer, let name = opening.take()?.name else { return nil }
    source = FileSource(try player.get(), looksAhead: looksAhead)
    isDropped = true
    return name
  }

  /// What has been heard since the last tick; nil when there is no source.
  mutating func nextBlocks(ticksToFollow: Int, telling announce: (String) -> Void) -> [[Sample]]? {
    if isDropped, source?.isOver == true {
      source = usualDevice.map(CaptureSource.init)
      isDropped = false
      return nil
    }
    return source?.nextBlocks(ticksToFollow: ticksToFollow, telling: announce)
  }
}

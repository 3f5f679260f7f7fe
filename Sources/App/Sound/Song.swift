import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage
import Synchronization

/// A sound file that is open for playing. Its tags and its map are found in the background.
package final class Song: Sendable {
  /// What every song is opened with.
  package struct Opener: Sendable {
    let artwork: Artwork
    let looksAhead: Bool

    package init(artwork: Artwork, looksAhead: Bool) {
      (self.artwork, self.looksAhead) = (artwork, looksAhead)
    }
  }

  /// Tells the analysis that nobody is waiting for it any more.
  private final class Interest: Sendable {
    let isLost: Atomic<Bool> = Atomic(false)
  }

  let file: Mutex<SoundFile>
  let statedLength: Seconds?
  /// `picture` is a cover that other programs can open.
  private let tags: BackgroundWork<(playing: NowPlaying, lyrics: Lyrics, picture: String?)>
  private let analysis: BackgroundWork<SongMap?>?
  private let interest: Interest = Interest()

  init(path: String, opener: Opener) throws {
    file = Mutex(try SoundFile(path: path))
    statedLength = file.withLock { $0.statedLength }
    tags = BackgroundWork {
      let companions = Companions(of: path)
      let playing = opener.artwork.playing(companions.playing, covers: [path])
      return (playing, companions.lyrics, companions.covers.first.map(Path.absolute))
    }
    // What is wrong with a file is told when it plays.
    analysis =
      !opener.looksAhead
      ? nil
      : BackgroundWork { [interest, tags] in
        var song = try? SoundFile.survey(path: path) { _ in
          if interest.isLost.load(ordering: .relaxed) { throw CancellationError() }
        }.song
        song?.cover = opener.artwork.palette(of: tags.wait().playing)
        return song
      }
  }

  deinit { interest.isLost.store(true, ordering: .relaxed) }

  var playing: NowPlaying? { tags.answer?.playing }
  var lyrics: Lyrics? { tags.answer?.lyrics }
  var picture: String? { tags.answer?.picture }
  var map: SongMap? { analysis?.answer ?? nil }
}

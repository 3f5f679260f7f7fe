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

  let file: Mutex<SoundFile>
  let statedLength: Seconds?
  /// `picture` is a cover that other programs can open.
  private let tags: BackgroundWork<(playing: NowPlaying, lyrics: Lyrics, picture: String?)>
  private let analysis: Mutex<SongMap?> = Mutex(nil)

  init(path: String, opener: Opener) throws {
    file = Mutex(try SoundFile(path: path))
    statedLength = file.withLock { $0.statedLength }
    tags = BackgroundWork {
      let companions = Companions(of: path)
      let playing = opener.artwork.playing(companions.playing, covers: [path])
      return (playing, companions.lyrics, companions.covers.first.map(Path.absolute))
    }
    guard opener.looksAhead else { return }
    // It gives up once nobody holds the song. What is wrong with a file is told when it plays.
    _ = BackgroundWork { [weak self, tags] in
      var song = try? SoundFile.survey(path: path) { _ in if self == nil { throw CancellationError() } }.song
      song?.cover = opener.artwork.palette(of: tags.wait().playing)
      self?.analysis.withLock { $0 = song }
    }
  }

  var playing: NowPlaying? { tags.answer?.playing }
  var lyrics: Lyrics? { tags.answer?.lyrics }
  var picture: String? { tags.answer?.picture }
  var map: SongMap? { analysis.withLock { $0 } }
}

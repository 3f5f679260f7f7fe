import PhaseloopEngine

/// Sound files one after another, with no gap. Each is opened when its turn comes.
package final class AlbumSound: SoundStream {
  /// Each with its place among the album's samples, which it keeps even if the file has changed since.
  private let tracks: [(path: String, samples: Range<Int>)]
  private var position: Int
  /// Nil until a track is opened at the position.
  private var file: SoundFile?

  package init(paths: [String], of album: Album, from start: Int) {
    tracks = Array(zip(paths, album.tracks.map(\.samples)))
    position = start
  }

  package func read(upTo count: Int) throws -> [Sample] {
    guard let track = tracks.first(where: { $0.samples.contains(position) }) else { return [] }
    let open = try file ?? SoundFile(path: track.path, from: position - track.samples.lowerBound)
    let samples = try open.read(min(count, track.samples.upperBound - position))
    position += samples.count
    file = track.samples.contains(position) ? open : nil
    return samples
  }
}

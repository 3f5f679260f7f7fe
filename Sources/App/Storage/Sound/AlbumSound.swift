import PhaseloopEngine

/// Sound files one after another, with no gap. Each is opened when its turn comes.
package final class AlbumSound: SoundStream {
  /// Each with its place among the album's samples, which it keeps even if the file has changed since.
  private let tracks: [(path: String, samples: Range<Int>)]
  private var position: Int = 0
  /// Nil until a track is opened at the position.
  private var reader: SampleReader?

  package init(paths: [String], of album: Album) { tracks = Array(zip(paths, album.tracks.map(\.samples))) }

  package func nextBlock() throws -> [Sample]? {
    var block: [Sample] = []
    while block.count < Audio.blockLength, let track = tracks.first(where: { $0.samples.contains(position) })
    {
      if reader == nil {
        reader = try SampleReader(try SoundFile(path: track.path), from: position - track.samples.lowerBound)
      }
      let count = min(Audio.blockLength - block.count, track.samples.upperBound - position)
      block += try reader?.read(count) ?? []
      position += count
      if position == track.samples.upperBound { reader = nil }
    }
    guard !block.isEmpty else { return nil }
    block += Audio.silentBlock.dropFirst(block.count)
    return block
  }

  package func skip(blocks: Int) {
    position += blocks * Audio.blockLength
    if blocks > 0 { reader = nil }
  }
}

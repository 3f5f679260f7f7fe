import PhaseloopEngine

/// Sound files one after another, with no gap. Each is opened when its turn comes.
package final class AlbumSound: SoundStream {
  /// Each with its place among the album's samples, which it keeps even if the file has changed since.
  private let tracks: [(path: String, samples: Range<Int>)]
  private var position: Int = 0
  private var file: SoundFile?
  /// Read from that file, and not yet given out.
  private var spare: ArraySlice<Sample> = []

  package init(paths: [String], of album: Album) { tracks = Array(zip(paths, album.tracks.map(\.samples))) }

  package func nextBlock() throws -> [Sample]? {
    var block: [Sample] = []
    while block.count < Audio.blockLength, let track = tracks.first(where: { $0.samples.contains(position) })
    {
      if file == nil {
        let skipped = (position - track.samples.lowerBound).quotientAndRemainder(
          dividingBy: Audio.blockLength)
        file = try SoundFile(path: track.path)
        file?.skip(blocks: skipped.quotient)
        spare = try read().dropFirst(skipped.remainder)
      }
      if spare.isEmpty { spare = try read()[...] }
      let count = min(spare.count, Audio.blockLength - block.count, track.samples.upperBound - position)
      block += spare.prefix(count)
      spare = spare.dropFirst(count)
      position += count
      if position == track.samples.upperBound { file = nil }
    }
    return block.isEmpty ? nil : block + Audio.silentBlock.dropFirst(block.count)
  }

  package func skip(blocks: Int) {
    position += blocks * Audio.blockLength
    if blocks > 0 { file = nil }
  }

  private func read() throws -> [Sample] { try file?.nextBlock() ?? Audio.silentBlock }
}

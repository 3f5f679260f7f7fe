import PhaseloopBase

extension SongMap {
  /// A longer file is taken for a mix of several songs.
  private static let longestPiece: Seconds = 420
  private static let shortestPiece: Seconds = 80
  /// How much is compared on either side of a section's start.
  private static let pieceContext: Seconds = 50

  /// The sections of each song in the file. A mix is parted where the music changes most.
  var pieces: [Range<Int>] {
    guard length > Self.longestPiece else { return [sections.indices] }
    var starts = [0, sections.count]
    func time(_ section: Int) -> Seconds { section < sections.count ? sections[section].start : length }
    for (section, change) in sections.indices.map({ ($0, change(at: $0)) }).sorted(by: { $0.1 > $1.1 }) {
      let place = starts.lastIndex(by: Double(section)) { Double($0) }
      let (before, after) = (time(section) - time(starts[place]), time(starts[place + 1]) - time(section))
      if min(before, after) > Self.shortestPiece, before + after > Self.longestPiece || change > 1.2 {
        starts.insert(section, at: place + 1)
      }
    }
    return zip(starts, starts.dropFirst()).map { $0..<$1 }
  }

  /// A silence counts for 1, and another tempo, force or set of themes for somewhat less.
  private func change(at section: Int) -> Double {
    let time = sections[section].start
    let (before, after) = (max(0, time - Self.pieceContext), min(length, time + Self.pieceContext))
    let octaves = abs(log2(beat(at: (before + time) / 2).bpm / beat(at: (time + after) / 2).bpm))
    let forces = abs(force(from: before, to: time) - force(from: time, to: after))
    let earlier = Set(sections[..<section].suffix(6).map(\.theme))
    let isNew = sections[section...].prefix(6).allSatisfy { !earlier.contains($0.theme) }
    let hasSilence = band.lines(from: max(0, time - 3), to: time + 2).contains { $0.force == nil }
    return (hasSilence ? 1 : 0) + min(0.6, 8 * abs(octaves - octaves.rounded())) + Double(forces)
      + (isNew ? 0.3 : 0)
  }
}

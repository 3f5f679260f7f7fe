import PhaseloopBase
import PhaseloopEngine

/// What a video says of its songs: a title and an artist and, if there are several, a chapter for each.
struct VideoTags {
  /// Those that are heard in it.
  private let tracks: [Album.Track]
  private let times: ClosedRange<Seconds>

  init(_ job: RenderJob) {
    times = job.start...job.start + job.duration
    tracks = job.input.album.tracks.filter { [times] in
      job.namesSongs && $0.end > times.lowerBound + 1e-3 && $0.start < times.upperBound - 1e-3
    }
  }

  /// In ffmpeg's format for metadata. It has only their times, since words are safe from escaping only as arguments.
  var chapters: String? {
    guard tracks.count > 1 else { return nil }
    func milliseconds(_ time: Seconds) -> Int {
      Int(((time.clamped(to: times) - times.lowerBound) * 1000).rounded())
    }
    return ";FFMETADATA1\n"
      + tracks.map {
        "[CHAPTER]\nTIMEBASE=1/1000\nSTART=\(milliseconds($0.start))\nEND=\(milliseconds($0.end))\n"
      }
      .joined()
  }

  /// For ffmpeg's output. Several songs go by the name of their album, or else of the first.
  var arguments: [String] {
    guard let first = tracks.first?.playing else { return [] }
    let album = tracks.allSatisfy { $0.playing.album == first.album } ? first.album : ""
    let artists = tracks.map(\.playing.artist).filter { !$0.isEmpty }.unique(by: \.self)
    let tags = [
      ("title", tracks.count > 1 && !album.isEmpty ? album : first.title),
      ("artist", artists.count > 3 ? "Various artists" : artists.joined(separator: ", ")), ("album", album),
    ]
    let titles = tracks.enumerated().flatMap { ["-metadata:c:\($0)", "title=" + $1.playing.title] }
    return tags.filter { !$1.isEmpty }.flatMap { ["-metadata", "\($0)=\($1)"] }
      + (tracks.count > 1 ? titles : [])
  }
}

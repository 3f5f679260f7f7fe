import PhaseloopBase
import PhaseloopPosix

/// The files that lie with a song, in any letter case.
package enum Companions {
  private static let coverStems: [String] = ["cover", "folder", "front", "album", "albumart"]
  private static let pictureSuffixes: [String] = ["jpg", "jpeg", "png", "webp"]

  /// The likeliest first.
  package static func covers(of song: String) -> [String] {
    func names(_ stems: [String]) -> [String] {
      stems.flatMap { stem in pictureSuffixes.map { stem + "." + $0 } }
    }
    let folder = Path.folder(of: song)
    let isDisc = Path.name(of: Path.absolute(folder)).lowercased().contains(
      /\b(cd|dis[ck]|side)[ ._-]*(\d|[a-h]$)/)
    return files(named: names([Path.stem(of: song)] + coverStems), in: folder)
      + (isDisc ? files(named: names(coverStems), in: Path.folder(of: Path.absolute(folder))) : [])
  }

  static func lyrics(of song: String) -> String? {
    files(named: [Path.stem(of: song) + ".lrc", Path.name(of: song) + ".lrc"], in: Path.folder(of: song))
      .first
  }

  private static func files(named names: [String], in folder: String) -> [String] {
    let present = Dictionary(grouping: Path.contents(of: folder)) { $0.lowercased() }
    return names.flatMap { present[$0.lowercased()] ?? [] }.map { folder + "/" + $0 }.filter {
      FileStatus($0)?.isRegular == true
    }
  }
}

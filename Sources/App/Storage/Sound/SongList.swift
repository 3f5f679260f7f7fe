import PhaseloopBase
import PhaseloopPosix

/// The songs that some files, folders and M3U lists stand for, in order.
package struct SongList: Sendable {
  /// Tags take a twentieth of a second each to read, so no more songs than this are put in order by them.
  private static let mostByTags: Int = 40
  private static let listSuffixes: [String] = ["m3u", "m3u8"]

  package private(set) var paths: [String] = []
  /// What was passed over, and why.
  package private(set) var skipped: [String] = []
  /// Folders and lists that have been read, since a link may lead back to one.
  private var visited: Set<String> = []

  /// The songs of each folder whose names have no numbers to go by.
  private var unnumbered: [Range<Int>] = []

  /// Throws if there is no song among them.
  package init(_ inputs: [String]) throws {
    for input in inputs { try add(input) }
    guard !paths.isEmpty else {
      throw Problem.badInput(
        (["\(inputs.joined(separator: ", ")): there is no music in it"] + skipped.prefix(3)).joined(
          separator: "\n"))
    }
    guard unnumbered.reduce(0, { $0 + $1.count }) <= Self.mostByTags else { return }
    for album in unnumbered {
      let positions = paths[album].compactMap { Tags(of: $0).position }
      guard Set(positions).count == album.count else { continue }
      paths.replaceSubrange(
        album, with: zip(positions, paths[album]).sorted { $0.0.lexicographicallyPrecedes($1.0) }.map(\.1))
    }
  }

  package static func takes(_ path: String) -> Bool {
    SoundFile.suffixes.contains(Path.suffix(of: path)) || holdsSeveral(path)
  }

  package static func holdsSeveral(_ path: String) -> Bool {
    listSuffixes.contains(Path.suffix(of: path)) || FileStatus(path)?.isFolder == true
  }

  private mutating func add(_ path: String) throws {
    guard Self.holdsSeveral(path) else { return paths.append(path) }
    guard visited.insert(Path.absolute(path)).inserted else { return }
    try FileStatus(path)?.isFolder == true ? add(folder: path) : add(list: path)
  }

  /// Its own songs come first, and then those of the folders in it. Lists in it would only repeat them.
  private mutating func add(folder: String) throws {
    let names = Path.contents(of: folder).map { (name: $0, key: Self.sortingKey(of: $0)) }.sorted {
      $0.key.lexicographicallyPrecedes($1.key)
    }
    var folders: [String] = []
    let first = paths.count
    for (name, _) in names {
      let path = folder + "/" + name
      if FileStatus(path)?.isFolder == true {
        folders.append(path)
      } else if SoundFile.suffixes.contains(
        name.drop { $0 != "." }.split(separator: ".").last?.lowercased() ?? "")
      {
        paths.append(path)
      }
    }
    if paths.count > first + 1,
      paths[first...].contains(where: { !Path.stem(of: $0).contains(where: \.isNumber) })
    {
      unnumbered.append(first..<paths.count)
    }
    for inner in folders { try add(inner) }
  }

  private mutating func add(list: String) throws {
    let folder = Path.folder(of: list)
    for line in String(decoding: try TextFile.read(list), as: UTF8.self).split(whereSeparator: \.isNewline)
      .map(\.trimmed)
    where !line.isEmpty && !line.hasPrefix("#") {
      guard let written = Path.local(line) ?? (line.mentions("://") ? nil : line) else {
        skipped.append("\(quoted(line)) in \(list): only files on this computer are played")
        continue
      }
      let path = Path.resolve(written, in: folder)
      do {
        // A list that was made on Windows has its slashes the other way.
        try add(
          Path.exists(path) ? path : Path.resolve(String(written.map { $0 == "\\" ? "/" : $0 }), in: folder))
      } catch {
        skipped.append("\(error)")
      }
    }
  }

  /// Numbers are padded, so that track 2 comes before track 10.
  private static func sortingKey(of name: String) -> [UInt8] {
    var key: [UInt8] = []
    var digits = 0
    for byte in Array(name.lowercased().utf8) + [0] {
      let isDigit = (0x30...0x39).contains(byte)
      if !isDigit, digits > 0 {
        key.insert(contentsOf: repeatElement(0x30, count: max(0, 12 - digits)), at: key.count - digits)
      }
      digits = isDigit ? digits + 1 : 0
      key.append(byte)
    }
    return key
  }
}

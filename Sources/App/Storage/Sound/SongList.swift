import PhaseloopBase
import PhaseloopPosix
import PhaseloopTags
import Synchronization

/// The songs that some files, folders and lists stand for, in order.
package final class SongList: Sendable {
  /// The songs of one folder, or one song.
  package struct Group: Sendable {
    package let folder: String?
    /// In the order of their names.
    package let songs: [String]
    /// Its first song's place in the list.
    fileprivate let start: Int
  }

  private static let mostUnplayable: Int = 8

  package let groups: [Group]
  package let count: Int
  /// What was passed over, and why.
  package let skipped: [String]
  /// By their starts. A folder's tags are read only when its turn comes, so that a whole library starts at once.
  private let ordered: Mutex<[Int: [String]]> = Mutex([:])

  /// Throws if there is no song among them.
  package init(_ inputs: [String]) throws {
    var search = SongSearch()
    for input in inputs {
      // With album/*, the shell also names the cue sheet.
      do { try search.add(input) } catch
        where inputs.count > 1 && ListFile.otherSuffixes.contains(Path.suffix(of: input))
      {
        search.skipped.append("\(error)")
      }
    }
    guard search.count > 0 else {
      throw Problem.badInput(
        (["\(inputs.joined(separator: ", ")): there is no music in it"] + search.skipped.prefix(3)).joined(
          separator: "\n"))
    }
    (groups, count, skipped) = (search.groups, search.count, search.skipped)
  }

  package static func takes(_ path: String) -> Bool { holdsSeveral(path) || SoundFile.mayBeOne(path) }

  package static func holdsSeveral(_ path: String) -> Bool {
    (ListFile.suffixes + ListFile.otherSuffixes).contains(Path.suffix(of: path))
      || FileStatus(path)?.isFolder == true
  }

  package var paths: [String] { (0..<count).map(path) }

  /// It may have to read tags.
  package func path(at place: Int) -> String {
    let group = groups[groups.lastIndex(by: Double(place)) { Double($0.start) }]
    guard group.songs.count > 1 else { return group.songs[0] }
    let songs = ordered.withLock { $0[group.start] } ?? Self.asAlbum(group.songs) ?? group.songs
    ordered.withLock { $0[group.start] = songs }
    return songs[place - group.start]
  }

  /// In the order of their tags, if those name one album and give each song a place of its own.
  private static func asAlbum(_ songs: [String]) -> [String]? {
    var (albums, places, unplayable) = (Set<String?>(), [[Int]: String](), [String]())
    for song in songs {
      let tags = Tags(of: song)
      // What is no song, such as a broken download, does not count against the album.
      if tags.position == nil, unplayable.count < mostUnplayable, (try? SoundFile(path: song)) == nil {
        unplayable.append(song)
        continue
      }
      albums.insert(tags.album?.lowercased())
      guard albums.count == 1, let position = tags.position, places.updateValue(song, forKey: position) == nil
      else { return nil }
    }
    let album = places.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.value)
    return album.isEmpty ? nil : album + unplayable
  }
}

private struct SongSearch {
  /// Lists that each name the next one twice would double without end.
  private static let mostRepeated: Int = 1_000_000

  private(set) var groups: [SongList.Group] = []
  private(set) var count: Int = 0
  var skipped: [String] = []
  /// The groups of each folder and list that has been read. It has none until its end, since a link may lead back to it.
  private var visited: [[UInt8]: Range<Int>] = [:]

  /// What `isNamed` plays as often as it is. What is only come across in a folder plays once.
  mutating func add(_ path: String, isNamed: Bool = true) throws {
    guard SongList.holdsSeveral(path) else { return add(songs: [path], of: nil) }
    let (key, start) = (Path.absolute(path).systemBytes, groups.count)
    if let known = visited[key] {
      guard count < Self.mostRepeated else {
        throw Problem.badInput("\(path): repeating it passes the limit of a million songs")
      }
      for group in Array(groups[known]) where isNamed { add(songs: group.songs, of: group.folder) }
      return
    }
    visited[key] = start..<start
    try FileStatus(path)?.isFolder == true ? add(folder: path) : add(list: path)
    visited[key] = start..<groups.count
  }

  private mutating func add(songs: [String], of folder: String?) {
    if !songs.isEmpty { groups.append(SongList.Group(folder: folder, songs: songs, start: count)) }
    count += songs.count
  }

  /// Its own songs come first, and then those of the folders in it. Lists in it would only repeat them.
  private mutating func add(folder: String) throws {
    do { try Path.checkIsListable(folder) } catch { skipped.append("\(error)") }
    let paths = Path.contents(of: folder).map { (name: String) in
      let (path, isFolder) = (folder + "/" + name, FileStatus(folder + "/" + name)?.isFolder == true)
      return (path: path, isFolder: isFolder, key: Self.sortingKey(of: name, hasSuffix: !isFolder))
    }.sorted { $0.key.lexicographicallyPrecedes($1.key) }
    add(songs: paths.filter { !$0.isFolder && SoundFile.mayBeOne($0.path) }.map(\.path), of: folder)
    for inner in paths where inner.isFolder { try add(inner.path, isNamed: false) }
  }

  private mutating func add(list path: String) throws {
    var list = try ListFile(path: path)
    for entry in list.entries {
      do { try add(try list.path(of: entry)) } catch {
        skipped.append("\(quoted(entry)) in \(path): \(error)")
      }
    }
  }

  /// Numbers are padded, so that track 2 comes before track 10. A suffix counts last, so that a song comes before its reprise.
  private static func sortingKey(of name: String, hasSuffix: Bool) -> [UInt8] {
    var bytes = Array(name.lowercased().utf8)
    if hasSuffix, let dot = bytes.lastIndex(of: UInt8(ascii: ".")) { bytes[dot] = 0 }
    var key: [UInt8] = []
    var digits = 0
    for byte in bytes + [0] {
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

import PhaseloopBase
import PhaseloopPosix

/// An M3U or PLS list of songs, as players write them.
struct ListFile {
  static let suffixes: [String] = ["m3u", "m3u8", "pls"]
  /// These are known, so that they can be refused by name.
  static let otherSuffixes: [String] = ["cue", "xspf", "wpl", "asx"]

  /// As they are written.
  let entries: [String]
  private let folder: String
  /// Where the list is, if it was named by a link.
  private let realFolder: String
  /// Of the folders that have been searched.
  private var indexes: [String: FolderIndex] = [:]

  init(path: String) throws {
    let suffix = Path.suffix(of: path)
    guard !Self.otherSuffixes.contains(suffix) else {
      throw Problem.badInput(
        "\(path): a .\(suffix) list cannot be read; open its songs, or an .m3u or .pls list")
    }
    folder = Path.folder(of: path)
    realFolder = Path.folder(of: Path.absolute(path))
    let lines = try TextFile.linesOfNames(in: path).map(\.trimmed).filter { !$0.isEmpty }
    let numbered = lines.compactMap(Self.numbered).sorted { $0.number < $1.number }
    let isPLS = lines.first?.matches("[playlist]") == true || suffix == "pls" && !numbered.isEmpty
    entries = isPLS ? numbered.map(\.entry) : lines.filter { !$0.hasPrefix("#") }
  }

  /// The file that an entry means. One that is not there keeps its name, for the message.
  mutating func path(of entry: String) throws -> String {
    let local = Path.readings(ofURL: entry)
    guard local != nil || !entry.mentions("://") else {
      throw Problem.badInput("only files on this computer are played")
    }
    let unescaped = local ?? [entry, entry.unescaped]
    // A list that was made on Windows has its slashes the other way.
    let readings = unescaped + unescaped.map { $0.replacing("\\", with: "/") }
    let exact = [folder, realFolder].flatMap { (folder: String) in
      readings.map { Path.resolve($0, in: folder) }
    }.first(where: Path.exists)
    if let found = try exact ?? readings.compactMap({ try search(for: $0) }).first { return found }
    guard entry.unicodeScalars.allSatisfy({ $0.strayByte == nil }) else {
      throw Problem.badInput("it is not UTF-8, and no file has that name; save the list as UTF-8")
    }
    return Path.resolve(readings[2], in: folder)
  }

  private mutating func search(for written: String) throws -> String? {
    var path = written.hasPrefix("/") ? "" : folder
    for part in written.split(separator: "/").map(String.init) {
      guard !Path.exists(path + "/" + part) else {
        path += "/" + part
        continue
      }
      let index = indexes[path] ?? FolderIndex(of: path + "/", withHidden: true)
      indexes[path] = index
      let alike = index.names(like: part)
      guard !alike.isEmpty else { return nil }
      guard let name = alike.count == 1 ? alike.first : alike.first(where: { $0 == part }) else {
        throw Problem.badInput("it could mean \(alike.map(quoted).joined(separator: " or "))")
      }
      path += "/" + name
    }
    return path
  }

  private static func numbered(_ line: String) -> (number: Int, entry: String)? {
    let parts = line.split(separator: "=", maxSplits: 1).map(\.trimmed)
    guard parts.count == 2, parts[0].prefix(4).lowercased() == "file" else { return nil }
    return Int(parts[0].dropFirst(4).trimmed).map { ($0, parts[1]) }
  }
}

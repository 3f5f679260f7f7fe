import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// The file of the scenes and takes that are marked in the browser, in the order that they were.
package struct Favourites {
  private static let formatVersion: Int = 1

  private let root: String
  private var path: String { root + "/favourites.json" }

  package init(in folder: UserFolder) { root = folder.root }

  /// It never fails: what is wrong with the file is a warning.
  package func read() -> (names: [String], warning: String?) {
    do {
      return try Path.whileLocked(root, readOrSetAside)
    } catch {
      return ([], "\(error)")
    }
  }

  /// Changes the file as it is now, which another window may have added to. Returns a warning, if there is one.
  package func set(_ name: String, isOn: Bool) throws -> String? {
    try Path.makeFolder(root)
    return try Path.whileLocked(root) {
      let (names, warning) = try readOrSetAside()
      try write(names.filter { $0 != name } + (isOn ? [name] : []))
      return warning
    }
  }

  /// Throws for a file that must stay as it is, such as one from a newer version.
  private func readOrSetAside() throws -> (names: [String], warning: String?) {
    guard Path.exists(path) else { return ([], nil) }
    let bytes = try File(reading: path).read(upTo: TextFile.largestSize + 1)
    let parsed = Result { try Field(parsing: try TextFile.decode(bytes, source: path), source: path) }
    if let file = try? parsed.get(), file["version"]?.plainNumber ?? 1 > Double(Self.formatVersion) {
      try file.checkVersion(newest: Self.formatVersion)
    }
    do {
      return (try names(in: try parsed.get()), nil)
    } catch {
      return ([], "\(error); the file is set aside as \(try Path.setAside(path))")
    }
  }

  private func names(in file: Field) throws -> [String] {
    try file.checkVersion(newest: Self.formatVersion)
    try file.allow(keys: ["version", "favourites"])
    return try file.required("favourites").elements().map { (field: Field) in
      let name = try field.string().trimmed
      return name.contains("/") ? Path.resolve(name, in: root) : name.lowercased()
    }.unique(by: \.self)
  }

  /// Saved files are named from the folder, so that it can be moved.
  private func write(_ names: [String]) throws {
    let prefix = root + "/"
    let short = names.map { JSON($0.hasPrefix(prefix) ? String($0.dropFirst(prefix.count)) : $0) }
    let text = JSON.object(["version": JSON(Self.formatVersion), "favourites": JSON(short)]).pretty
    try PendingFile.write(Array(text.utf8), to: path, overwrite: true)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// The file of the scenes and takes that are marked in the browser, in the order that they were.
package enum Favourites {
  private static let formatVersion: Int = 1

  package static func read(in folder: UserFolder) throws -> [String] {
    let path = path(in: folder)
    guard Path.exists(path) else { return [] }
    let root = try Field(parsing: try TextFile.read(path), source: path)
    try root.checkVersion(newest: formatVersion)
    try root.allow(keys: ["version", "favourites"])
    var seen: Set<String> = []
    return try root.required("favourites").elements().map { (field: Field) in
      let name = try field.string().trimmed
      return name.contains("/") ? Path.resolve(name, in: folder.root) : name.lowercased()
    }.filter { seen.insert($0).inserted }
  }

  /// Saved files are named from the folder, so that it can be moved.
  package static func write(_ names: [String], in folder: UserFolder) throws {
    let prefix = folder.root + "/"
    let short = names.map { JSON($0.hasPrefix(prefix) ? String($0.dropFirst(prefix.count)) : $0) }
    let text = JSON.object(["version": JSON(formatVersion), "favourites": JSON(short)]).pretty
    try Path.makeFolder(folder.root)
    try PendingFile.write(Array(text.utf8), to: path(in: folder), overwrite: true)
  }

  private static func path(in folder: UserFolder) -> String { folder.root + "/favourites.json" }
}

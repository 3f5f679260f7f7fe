import PhaseloopEngine
import PhaseloopPosix

/// The user's settings. It is their file, so a change to it leaves their comments and layout as they are.
package struct SettingsFile: Sendable {
  package static let formatVersion: Int = 1
  package static var standard: SettingsFile { SettingsFile(path: UserFolder.settings + "/settings.json") }

  private let path: String

  package init(path: String) { self.path = path }

  /// Nil if there is no file.
  package func read() throws -> Field? {
    Path.exists(path) ? try Field(parsing: try TextFile.read(path), source: path) : nil
  }

  /// A power cut can leave a file that is empty or all zeros, which is no mistake of the user's. Returns a warning.
  package func setAsideIfBlank() -> String? {
    guard FileStatus(path)?.isRegular == true,
      let bytes = try? File(reading: path).read(upTo: TextFile.largestSize),
      bytes.allSatisfy({ $0 <= 0x20 })
    else { return nil }
    return (try? Path.setAside(path)).map { "\(path): is blank; the file is set aside as \($0)" }
  }

  /// Gives `key` a value in the object `section`, adding either if it is missing.
  package func set(_ key: String, to value: JSON, in section: String) throws {
    try Path.makeFolder(Path.folder(of: path))
    try Path.whileLocked(Path.folder(of: path)) {
      let text = Path.exists(path) ? try TextFile.read(path) : Array("{\n  \"version\": 1\n}\n".utf8)
      let root = try Field(parsing: text, source: path)
      try root.checkVersion(newest: Self.formatVersion)
      _ = try (root.members(), root[section]?.members())
      let changed = root.json.setting(
        section, to: (root[section]?.json ?? JSON(members: [])).setting(key, to: value))
      let rewritten = JSONRewriter.rewrite(text, parsedAs: root.json, from: root.json, to: changed)
      // Whatever was in the file, it must still open.
      _ = try Field(parsing: rewritten, source: path)
      try TextFile.write(rewritten, to: path)
    }
  }
}

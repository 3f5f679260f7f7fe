import PhaseloopEngine
import PhaseloopPosix

/// Where what is saved from inside the window goes.
package struct UserFolder: Sendable {
  package enum Shelf: String {
    case scenes, takes, pictures, loops, looks

    var suffix: String {
      switch self {
      case .scenes: "json"
      case .takes: "take"
      case .pictures, .looks: "png"
      case .loops: "mp4"
      }
    }
  }

  package static var standard: UserFolder { UserFolder(root: base("XDG_DATA_HOME", or: ".local/share")) }
  package static var settings: String { base("XDG_CONFIG_HOME", or: ".config") }

  package let root: String

  package init(root: String) { self.root = root }

  package func path(of shelf: Shelf) -> String { root + "/" + shelf.rawValue }

  /// The paths of what has been saved there.
  package func files(on shelf: Shelf) -> [String] {
    let folder = path(of: shelf)
    return Path.contents(of: folder).filter { Path.suffix(of: $0) == shelf.suffix }.map { folder + "/" + $0 }
  }

  /// Has `write` make a new file, named for `title` and the time. Returns its path.
  @discardableResult package func save(on shelf: Shelf, title: String, write: (_ path: String) throws -> Void)
    throws -> String
  {
    let words = title.lowercased().prefix(40).split { !$0.isLetter && !$0.isNumber }
    let parts = words.prefix(2).map { String($0.unicodeScalars.prefix(24)) } + [Host.timestamp]
    try Path.makeFolder(path(of: shelf))
    // Another window may be saving under the same name.
    return try Path.whileLocked(path(of: shelf)) {
      let path = try freePath(on: shelf, stem: parts.joined(separator: "-"))
      try write(path)
      return path
    }
  }

  package func save(_ bytes: [UInt8], on shelf: Shelf, title: String) throws -> String {
    try save(on: shelf, title: title) { try PendingFile.write(bytes, to: $0, overwrite: false) }
  }

  /// Saves a dialled scene. Returns its path, and any warning after it.
  package func save(_ stage: Stage, title: String) throws -> String {
    let text = try SceneText(of: stage)
    return try save(text.bytes, on: .scenes, title: title) + (text.warning.map { " (\($0))" } ?? "")
  }

  /// Makes the folder.
  package func freePath(on shelf: Shelf, stem: String) throws -> String {
    try Path.makeFolder(path(of: shelf))
    return Path.unused(path(of: shelf) + "/" + stem, suffix: shelf.suffix)
  }

  private static func base(_ variable: String, or fallback: String) -> String {
    (Host.variable(variable) ?? (Host.variable("HOME") ?? ".") + "/" + fallback) + "/phaseloop"
  }
}

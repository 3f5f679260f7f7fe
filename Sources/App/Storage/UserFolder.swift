import PhaseloopPosix

/// Where what is saved from inside the window goes.
package struct UserFolder: Sendable {
  package enum Shelf: String {
    case scenes, takes, pictures, loops

    var suffix: String {
      switch self {
      case .scenes: "json"
      case .takes: "take"
      case .pictures: "png"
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

  /// A path that is not taken yet, named for `title` and the time. Makes the folder.
  package func newPath(on shelf: Shelf, title: String) throws -> String {
    try Path.makeFolder(path(of: shelf))
    let words = title.lowercased().prefix(40).split { !$0.isLetter && !$0.isNumber }
    let parts = words.prefix(2).map { String($0.unicodeScalars.prefix(24)) } + [Host.timestamp]
    let stem = path(of: shelf) + "/" + parts.joined(separator: "-")
    var candidate = "\(stem).\(shelf.suffix)"
    var number = 1
    while Path.exists(candidate) {
      number += 1
      candidate = "\(stem)-\(number).\(shelf.suffix)"
    }
    return candidate
  }

  private static func base(_ variable: String, or fallback: String) -> String {
    (Host.variable(variable) ?? (Host.variable("HOME") ?? ".") + "/" + fallback) + "/phaseloop"
  }
}

import Posix

/// Where what is saved from inside the window goes.
package enum UserFolder: String {
  case scenes, takes, pictures, loops

  package static var data: String { base("XDG_DATA_HOME", or: ".local/share") }
  package static var settings: String { base("XDG_CONFIG_HOME", or: ".config") }

  package var path: String { Self.data + "/" + rawValue }

  package func names(withSuffix suffix: String) -> [String] {
    Path.contents(of: path).filter { Path.suffix(of: $0) == suffix }.map(Path.stem)
  }

  /// A path that is not taken yet, named for `title` and the time. Makes the folder.
  package func newPath(title: String, suffix: String) throws -> String {
    try Path.makeFolder(path)
    let words: [Substring] = title.lowercased().prefix(40).split { !$0.isLetter && !$0.isNumber }
    let stem: String =
      path + "/"
      + (words.map { String($0.unicodeScalars.prefix(24)) }.prefix(2) + [Host.timestamp]).joined(
        separator: "-")
    var candidate: String = "\(stem).\(suffix)"
    var number: Int = 1
    while Path.exists(candidate) {
      number += 1
      candidate = "\(stem)-\(number).\(suffix)"
    }
    return candidate
  }

  private static func base(_ variable: String, or fallback: String) -> String {
    (Host.variable(variable) ?? (Host.variable("HOME") ?? ".") + "/" + fallback) + "/phaseloop"
  }
}

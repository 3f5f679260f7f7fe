/// The live sound that a word after `--audio` asks for.
package enum SoundChoice: Equatable, Sendable {
  case system, mic, nothing
  /// Part of its name.
  case device(String)
  case program(String)

  private static let programMark: String = "app:"

  package init(_ word: String) {
    if word.lowercased().hasPrefix(Self.programMark) {
      self = .program(word.dropFirst(Self.programMark.count).trimmed)
    } else {
      self = [.system, .mic, .nothing].first { word.matches($0.word) } ?? .device(word)
    }
  }

  package var word: String {
    switch self {
    case .system: "system"
    case .mic: "mic"
    case .nothing: "none"
    case .device(let part): part
    case .program(let name): Self.programMark + name
    }
  }

  package var program: String? { if case .program(let name) = self { name } else { nil } }

  /// Whether the word has no other meaning, as one that names a device may.
  package var isReserved: Bool { self != .device(word) }
}

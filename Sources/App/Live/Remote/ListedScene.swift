import PhaseloopBase
import PhaseloopPosix

/// One of a list of scenes. It is only ever looked for in the list, so it cannot name a file.
package enum ListedScene: Sendable {
  case name(String)
  /// From 0.
  case index(Int)

  var isName: Bool {
    if case .name = self { true } else { false }
  }

  func position(among names: [String]) -> Int? {
    switch self {
    case .name(let name): names.firstIndex { Path.stem(of: $0).matches(name) }
    case .index(let index): names.indices.contains(index) ? index : nil
    }
  }
}

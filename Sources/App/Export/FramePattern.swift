import PhaseloopBase

/// A file name with `%d` or `%04d` in it, for the frame's number.
package struct FramePattern: Equatable, Sendable {
  private let before: String
  private let after: String
  private let digits: Int

  init?(_ path: String) {
    guard let match = path.firstMatch(of: /%([0-9]{0,2})d([^\/]*)$/) else { return nil }
    before = String(path[..<match.range.lowerBound])
    after = String(match.2)
    digits = Int(match.1) ?? 0
  }

  func path(ofFrame frame: Int) -> String { before + String(frame).padded(toLeft: digits, with: "0") + after }
}

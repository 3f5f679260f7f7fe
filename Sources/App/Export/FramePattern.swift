import PhaseloopBase

/// A file name with `%d` or `%04d` in it, for the frame's number.
package struct FramePattern: Equatable, Sendable {
  private let before: String
  private let after: String
  private let digits: Int

  init?(_ path: String) {
    let nameStart: String.Index = path.lastIndex(of: "/") ?? path.startIndex
    for sign in path[nameStart...].indices where path[sign] == "%" {
      let width: Substring = path[sign...].dropFirst().prefix { $0.isASCII && $0.isNumber }
      guard width.count <= 2, path[width.endIndex...].first == "d" else { continue }
      before = String(path[..<sign])
      after = String(path[width.endIndex...].dropFirst())
      digits = Int(width) ?? 0
      return
    }
    return nil
  }

  func path(ofFrame frame: Int) -> String { before + String(frame).padded(toLeft: digits, with: "0") + after }
}

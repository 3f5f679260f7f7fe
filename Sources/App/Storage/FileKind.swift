import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// A kind of file that is written on exit, and so may only replace one of its own.
package enum FileKind: String {
  case scene = "a scene"
  case statistics = "a file of statistics"

  /// Throws if `path` holds anything but nothing or this kind.
  package func checkMayReplace(_ path: String) throws {
    guard let status = FileStatus(path), status.size > 0 else { return }
    let text = try? TextFile.read(path)
    if text?.allSatisfy({ $0 <= 0x20 }) == true { return }
    guard let root = try? text.map({ try Field(parsing: $0, source: path) }), isKind(of: root) else {
      throw Problem.badInput("\(path): is not \(rawValue), so it is not replaced; --force overwrites it")
    }
    // Its comments and layout can be kept only if it opens.
    guard self == .scene else { return }
    do { _ = try Scene(reading: root) } catch {
      throw Problem.badInput("\(error); the file is not replaced, but --force overwrites it")
    }
  }

  private func isKind(of root: Field) -> Bool {
    switch self {
    case .scene:
      (try? root["layers"]?.elements())?.allSatisfy { $0["shape"] != nil } == true && root["playlist"] == nil
    case .statistics: root["frameMs"] != nil && root["ticks"] != nil
    }
  }
}

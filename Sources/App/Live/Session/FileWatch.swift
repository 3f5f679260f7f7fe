import PhaseloopBase
import PhaseloopPosix

/// Tells when any of some files has been saved again. Each look takes in only a few, so a thousand cost no frame.
struct FileWatch {
  private static let filesPerLook: Int = 32

  private var files: [FileRevision]
  private var next: Int = 0

  init(_ files: [FileRevision]) { self.files = files }

  /// While an editor has a file away, nothing has changed.
  mutating func hasChanged() -> Bool {
    var hasChanged = false
    for _ in 0..<min(files.count, Self.filesPerLook) {
      next = (next + 1) % files.count
      guard let status = FileStatus(files[next].path), status.isRegular, status.revision != files[next] else {
        continue
      }
      files[next] = status.revision
      hasChanged = true
    }
    return hasChanged
  }
}

import PhaseloopBase
import PhaseloopPosix

/// Tells when any of some files has been saved again. Each look takes in only a few, so a thousand cost little.
struct FileWatch: Sendable {
  private static let filesPerLook: Int = 32

  /// As they were read, and as they were last seen.
  private var loaded: [FileRevision] = []
  private var files: [FileRevision] = []
  private var next: Int = 0

  /// Each save counts once. While an editor has a file away, nothing has changed.
  mutating func hasChanged(since read: [FileRevision]) -> Bool {
    if read != loaded { (loaded, files, next) = (read, read, 0) }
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

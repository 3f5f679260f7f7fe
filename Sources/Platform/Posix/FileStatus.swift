import PhaseloopBase

/// What is at a path.
package struct FileStatus: Sendable {
  package let size: Int
  /// It changes whenever the file is saved again, in place or by rename.
  package let revision: FileRevision
  /// When that was, in seconds.
  package let changed: Double
  private let mode: mode_t

  /// Of a path that may have nothing at it.
  package static func revision(of path: String) -> FileRevision {
    FileStatus(path)?.revision ?? FileRevision(path: path, fingerprint: [])
  }

  package var isFolder: Bool { mode & S_IFMT == S_IFDIR }
  package var isRegular: Bool { mode & S_IFMT == S_IFREG }
  var isPipe: Bool { mode & S_IFMT == S_IFIFO }
  var permissions: mode_t { mode & 0o777 }
  /// Whether only its owner can read it.
  package var isPrivate: Bool { permissions & 0o044 == 0 }

  package init?(_ path: String, followingLinks: Bool = true) {
    var status = stat()
    guard (followingLinks ? stat(path.systemName, &status) : lstat(path.systemName, &status)) == 0 else {
      return nil
    }
    #if canImport(Glibc)
      let changed = status.st_ctim
    #else
      let changed = status.st_ctimespec
    #endif
    mode = status.st_mode
    size = Int(status.st_size)
    self.changed = Double(changed.tv_sec) + Double(changed.tv_nsec) / 1e9
    revision = FileRevision(
      path: path,
      fingerprint: [Int(truncatingIfNeeded: status.st_ino), size, changed.tv_sec, changed.tv_nsec])
  }
}

import PhaseloopBase

/// What is at a path.
package struct FileStatus: Sendable {
  package let isFolder: Bool
  package let isRegular: Bool
  let isPipe: Bool
  package let size: Int
  /// It changes whenever the file is saved again, in place or by rename.
  package let revision: FileRevision
  /// When that was, in seconds.
  package let changed: Double
  let permissions: mode_t

  /// Of a path that may have nothing at it.
  package static func revision(of path: String) -> FileRevision {
    FileStatus(path)?.revision ?? FileRevision(path: path, fingerprint: [])
  }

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
    isFolder = status.st_mode & S_IFMT == S_IFDIR
    isRegular = status.st_mode & S_IFMT == S_IFREG
    isPipe = status.st_mode & S_IFMT == S_IFIFO
    size = Int(status.st_size)
    self.changed = Double(changed.tv_sec) + Double(changed.tv_nsec) / 1e9
    permissions = status.st_mode & 0o777
    revision = FileRevision(
      path: path,
      fingerprint: [Int(truncatingIfNeeded: status.st_ino), size, changed.tv_sec, changed.tv_nsec])
  }
}

import PhaseloopBase

/// A file written beside its target and then renamed, so that a failure never costs the old one.
/// Dropped without `commit()`, it leaves nothing behind.
package final class PendingFile: Sendable {
  package let target: String
  package let temporaryPath: String
  private let overwrite: Bool

  package init(target: String, overwrite: Bool) throws {
    try Self.check(target: target, overwrite: overwrite)
    // A link keeps pointing at the file that it names.
    self.target = overwrite ? Path.absolute(target) : target
    self.overwrite = overwrite
    temporaryPath =
      Path.folder(of: self.target) + "/.phaseloop-\(String(UInt64.random(in: 0...(.max)), radix: 36)).part"
  }

  deinit { unlink(temporaryPath) }

  /// Refuses a target that could not be written, before any work is spent on it.
  package static func check(target: String, overwrite: Bool) throws {
    let folder: String = Path.folder(of: target)
    guard !target.isEmpty else { throw Problem.badInput("the name of the file to write is empty") }
    guard FileStatus(folder)?.isFolder == true else {
      throw Problem.badInput("\(target): the folder \(folder) does not exist")
    }
    if let status = FileStatus(target) {
      guard status.isRegular else { throw Problem.badInput("\(target): is a folder or a device, not a file") }
      guard overwrite else { throw Problem.badInput("\(target): already exists; --force overwrites it") }
    }
    guard access(folder, W_OK) == 0 else {
      throw Problem.failure("\(target): cannot be written: \(systemError())")
    }
  }

  package static func write(_ bytes: [UInt8], to target: String, overwrite: Bool) throws {
    let file = try PendingFile(target: target, overwrite: overwrite)
    try file.create().write(bytes)
    try file.commit()
  }

  package func create() throws -> File {
    try File(creating: temporaryPath, name: target, permissions: FileStatus(target)?.permissions ?? 0o666)
  }

  package func commit() throws {
    // The target may have appeared while the file was being written.
    try Self.check(target: target, overwrite: overwrite)
    if let old = FileStatus(target) { try prepareToReplace(old) }
    guard rename(temporaryPath, target) == 0 else {
      throw Problem.failure("\(target): cannot be written: \(systemError())")
    }
  }

  /// Without the sync, a power cut just after the rename could leave neither the old file nor the new.
  private func prepareToReplace(_ old: FileStatus) throws {
    let file = try File(reading: temporaryPath)
    // Some file systems have no permissions to keep.
    fchmod(file.descriptor, old.permissions)
    guard withExtendedLifetime(file, { fsync(file.descriptor) }) == 0 else {
      throw Problem.failure("\(target): cannot be written: \(systemError())")
    }
  }
}

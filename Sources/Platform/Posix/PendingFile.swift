import PhaseloopBase
import Synchronization

/// A file written beside its target and then renamed, so that a failure never costs the old one.
/// Dropped without `commit()`, it leaves nothing behind.
package final class PendingFile: Sendable {
  /// A process's number means something only on one machine, and in one container of it.
  private static let prefix: String = {
    // Given bytes for a `char *`, Swift 6.0 passes the address of the array itself, which is then written over.
    var name = [CChar](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    var container = stat()
    stat("/proc/self/ns/pid", &container)
    let hash = name.reduce(UInt32(truncatingIfNeeded: container.st_ino)) {
      $0 &* 31 &+ UInt32(truncatingIfNeeded: $1)
    }
    return ".phaseloop-\(String(hash, radix: 36))-"
  }()
  private static let sweptFolders: Mutex<Set<String>> = Mutex([])

  package let target: String
  package let temporaryPath: String
  private let overwrite: Bool
  private let allowed: mode_t

  /// One that `isPrivate` is its owner's alone, whatever the one that it replaces was.
  package init(target: String, overwrite: Bool, isPrivate: Bool = false) throws {
    allowed = isPrivate ? 0o600 : 0o777
    try Self.check(target: target, overwrite: overwrite)
    // A link keeps pointing at the file that it names.
    self.target = Path.destination(of: target)
    self.overwrite = overwrite
    let folder = Path.folder(of: self.target)
    temporaryPath =
      "\(folder)/\(Self.prefix)\(getpid())-\(String(UInt64.random(in: 0...(.max)), radix: 36)).part"
    if Self.sweptFolders.withLock({ $0.insert(folder).inserted }) { Self.sweep(folder) }
  }

  deinit { unlink(temporaryPath.systemName) }

  /// Refuses a target that could not be written, before any work is spent on it.
  package static func check(target: String, overwrite: Bool) throws {
    let folder: String = Path.folder(of: Path.destination(of: target))
    guard !target.isEmpty else { throw Problem.badInput("the name of the file to write is empty") }
    guard FileStatus(folder)?.isFolder == true else {
      throw Problem.badInput("\(target): the folder \(folder) does not exist")
    }
    guard
      (FileStatus(target) ?? FileStatus(Path.destination(of: target), followingLinks: false))?.isRegular
        != false
    else { throw Problem.badInput("\(target): is a folder or a device, not a file") }
    guard overwrite || FileStatus(target, followingLinks: false) == nil else {
      throw Problem.badInput("\(target): already exists; --force overwrites it")
    }
    try require(access(folder.systemName, W_OK), or: "\(target): cannot be written")
  }

  package static func write(_ bytes: [UInt8], to target: String, overwrite: Bool) throws {
    let file = try PendingFile(target: target, overwrite: overwrite)
    try file.create().write(bytes)
    try file.commit()
  }

  @discardableResult package func create() throws -> File {
    try File(
      creating: temporaryPath, name: target, permissions: (FileStatus(target)?.permissions ?? 0o666) & allowed
    )
  }

  /// Those that it would get if it were not private. Ask before it is created.
  package func usualPermissions() throws -> mode_t {
    if let old = FileStatus(target) { return old.permissions }
    // The mask cannot be read without changing it, and a folder may have rules of its own.
    defer { unlink(temporaryPath.systemName) }
    _ = try File(creating: temporaryPath, name: target, permissions: 0o666)
    return FileStatus(temporaryPath)?.permissions ?? 0o600
  }

  package func commit() throws {
    // The target may have appeared while the file was being written.
    try Self.check(target: target, overwrite: overwrite)
    if let old = FileStatus(target) { try prepareToReplace(old) }
    let destination = Path.destination(of: target)
    try require(rename(temporaryPath.systemName, destination.systemName), or: "\(target): cannot be written")
  }

  /// Clears what was left by processes that were killed: at once on this machine, and otherwise after two days.
  private static func sweep(_ folder: String) {
    for name in Path.contents(of: folder, withHidden: true)
    where name.hasPrefix(".phaseloop-") && name.hasSuffix(".part") {
      let owner = name.hasPrefix(prefix) ? pid_t(name.dropFirst(prefix.count).prefix(while: \.isNumber)) : nil
      let isStale =
        FileStatus(folder + "/" + name).map { Double(time(nil)) - $0.changed > 2 * 86_400 } == true
      if owner.map({ kill($0, 0) != 0 && errno == ESRCH }) ?? isStale {
        unlink((folder + "/" + name).systemName)
      }
    }
  }

  /// Without the sync, a power cut just after the rename could leave neither the old file nor the new.
  private func prepareToReplace(_ old: FileStatus) throws {
    let file = try File(reading: temporaryPath)
    file.setPermissions(old.permissions & allowed)
    try withExtendedLifetime(file) { try require(fsync(file.descriptor), or: "\(target): cannot be written") }
  }
}

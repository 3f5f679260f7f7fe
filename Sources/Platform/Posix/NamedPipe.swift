import PhaseloopBase
import Synchronization

/// A pipe at a path, to which readers come and go.
package final class NamedPipe: Sendable {
  private let path: String
  private let isOurs: Bool

  /// Makes one, unless one is there. Anything else there is refused.
  package init(path: String) throws {
    isOurs = mkfifo(path.systemName, 0o600) == 0
    let cause = systemError()
    guard let status = FileStatus(path) else {
      throw Problem.badInput("\(path): no pipe can be made there: \(cause)")
    }
    guard status.isPipe else {
      throw Problem.badInput("\(path): is not a named pipe; give one, a new name, or - for standard output")
    }
    guard access(path.systemName, W_OK) == 0 else {
      throw Problem.badInput("\(path): cannot be written: \(systemError())")
    }
    self.path = Path.absolute(path)
  }

  /// Nil if no reader is waiting. A reader takes its pipe with it, and a fresh one takes that one's place. So the next
  /// reader cannot start in the middle of another's stream, however soon it comes.
  package func accept() -> File? {
    guard let status = FileStatus(path), status.isPipe,
      case let descriptor = open(path.systemName, O_WRONLY | O_NONBLOCK | O_CLOEXEC), descriptor >= 0
    else { return nil }
    let fresh = "\(Path.folder(of: path))/.phaseloop-\(getpid()).pipe"
    // A pipe with no name of its own is only reached through a link, which must stay.
    wasRenewed.store(
      FileStatus(path, followingLinks: false)?.isPipe == true && mkfifo(fresh.systemName, 0o600) == 0
        && chmod(fresh.systemName, status.permissions) == 0 && rename(fresh.systemName, path.systemName) == 0,
      ordering: .relaxed)
    unlink(fresh.systemName)
    _ = fcntl(descriptor, F_SETFL, 0)
    return File(descriptor: descriptor, name: path)
  }

  /// False where the folder cannot be changed. Readers then have to take turns.
  package var takesSeveral: Bool { wasRenewed.load(ordering: .relaxed) }
  private let wasRenewed: Atomic<Bool> = Atomic(true)

  /// Takes away one that was made here. A reader that is still waiting there gets the end of the stream.
  package func remove() {
    guard isOurs, FileStatus(path, followingLinks: false)?.isPipe == true else { return }
    let descriptor = open(path.systemName, O_WRONLY | O_NONBLOCK | O_CLOEXEC)
    unlink(path.systemName)
    if descriptor >= 0 { close(descriptor) }
  }
}

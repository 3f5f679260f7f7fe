import Dispatch
import PhaseloopBase
import PhaseloopCSpawn
import Synchronization

/// Looks after one child, on a thread that lasts as long as the child does. It starts the child, reads its error output so
/// that a flood cannot block it, and ends it on Ctrl-C or when it stalls. So no wait for a child lasts forever.
final class ChildWatch: Sendable {
  /// Someone is waiting for the child.
  struct Wait {
    let patience: Subprocess.Patience
    /// Counted in looks, so that time in which we were stopped or asleep does not count.
    var looks: Int = 0
    var processorSeconds: Seconds?
  }

  struct State {
    var identifier: pid_t = 0
    var status: Int32?
    var wait: Wait?
    var hasStalled: Bool = false
    var isKilled: Bool = false
    /// The end of the error output.
    var errors: [UInt8] = []
  }

  private static let look: Seconds = 0.05
  /// Far more than a show needs, and far fewer than would burden the machine.
  private static let mostChildren: Int = 32
  private static let running: Mutex<[ChildWatch]> = Mutex([])

  let state: Mutex<State> = Mutex(State())
  private let stopSignal: Int32
  private let ended: DispatchGroup = DispatchGroup()

  /// `files` are the child's descriptors, from 0, and `errors` is the other end of its third.
  init(_ words: [String], files: [File], errors: File, stopSignal: Int32) throws {
    self.stopSignal = stopSignal
    guard Self.running.withLock({ $0.count }) < Self.mostChildren else {
      throw Problem.failure(
        "\(words[0]) cannot be started: \(Self.mostChildren) other programs are still at work")
    }
    let started = DispatchSemaphore(value: 0)
    let code = Atomic<Int32>(0)
    try startThread { [self, descriptors = files.map(\.descriptor)] in
      let result = start(words, descriptors: descriptors)
      code.store(result, ordering: .relaxed)
      started.signal()
      if result == 0 { watch(errors) }
    }
    withExtendedLifetime(files) { started.wait() }
    guard case let failure = code.load(ordering: .relaxed), failure != 0 else { return }
    throw Problem.failure(
      failure == ENOENT
        ? "\(words[0]) is not installed, or not on the PATH (on Debian: apt install \(words[0]))"
        : "\(words[0]) cannot be started: \(systemError(failure))")
  }

  static func stopAll() {
    for child in running.withLock({ $0 }) { child.signal() }
  }

  /// To the child, and to all that it has started. Once is enough.
  func signal() {
    state.withLock { (state: inout State) in
      if state.status == nil, !state.isKilled { kill(-state.identifier, stopSignal) }
      state.isKilled = true
    }
  }

  /// Returns whether the child has ended.
  @discardableResult func waitForEnd(seconds: Seconds) -> Bool {
    ended.wait(timeout: .now() + seconds) == .success
  }

  private func start(_ words: [String], descriptors: [Int32]) -> Int32 {
    let copies = words.map { strdup($0.systemName) }
    defer { for copy in copies { free(copy) } }
    var child: pid_t = 0
    let code = spawn_tied(&child, copies + [nil], descriptors, Int32(descriptors.count), stopSignal)
    guard code == 0 else { return code }
    state.withLock { $0.identifier = child }
    ended.enter()
    Self.running.withLock { $0.append(self) }
    return 0
  }

  private func watch(_ errors: File) {
    var (isOpen, lastLook, looksSinceInterrupt) = (true, Host.now, 0)
    repeat {
      if isOpen {
        isOpen = readErrors(from: errors, within: Self.look) != 0
      } else {
        Host.sleep(seconds: 0.001)
      }
      guard Host.now - lastLook >= Self.look else { continue }
      lastLook = Host.now
      if hasStalled() || Interrupt.isPending { signal() }
      looksSinceInterrupt += Interrupt.isPending ? 1 : 0
      // A child that is stuck on a dead drive cannot even be killed, and must not keep us.
      if Double(looksSinceInterrupt) * Self.look > 5 { Interrupt.passOn() }
    } while !reap()
    // What the child has started may hold the pipe open, and write on.
    for _ in 0..<64 where isOpen { isOpen = readErrors(from: errors, within: 0) ?? 0 > 0 }
    Self.running.withLock { $0.removeAll { $0 === self } }
    ended.leave()
  }

  /// Returns how many bytes came: 0 at the end, and nil if there were none for now.
  private func readErrors(from file: File, within seconds: Seconds) -> Int? {
    var request = pollfd(fd: file.descriptor, events: Int16(POLLIN), revents: 0)
    guard poll(&request, 1, Int32(seconds * 1000)) > 0 else { return nil }
    var bytes = [UInt8](repeating: 0, count: 4096)
    guard case let count = read(file.descriptor, &bytes, bytes.count), count >= 0 else { return nil }
    state.withLock { $0.errors = Array(($0.errors + bytes.prefix(count)).suffix(1200)) }
    return count
  }

  private func reap() -> Bool {
    state.withLock { (state: inout State) in
      var status: Int32 = 0
      guard waitpid(state.identifier, &status, WNOHANG) != 0 else { return false }
      // Whatever it has left behind could hold our pipes open.
      kill(-state.identifier, SIGKILL)
      state.status = status
      return true
    }
  }

  private func hasStalled() -> Bool {
    state.withLock { (state: inout State) in
      guard var wait = state.wait else { return false }
      // The child may itself be waiting for what we are working on.
      let used = processor_seconds(state.identifier) + processor_seconds(getpid())
      if wait.patience == .work, used > wait.processorSeconds ?? -1 {
        (wait.looks, wait.processorSeconds) = (0, used + 1)
      }
      wait.looks += 1
      state.wait = wait
      state.hasStalled = state.hasStalled || Double(wait.looks) * Self.look > wait.patience.rawValue
      return state.hasStalled
    }
  }
}

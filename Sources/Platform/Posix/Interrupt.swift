import PhaseloopBase
import Synchronization

private let receivedSignal: Atomic<Int32> = Atomic(0)

/// Ctrl-C and its kin, turned into an error that unwinds the work in hand and so cleans up after it.
package struct Interrupt: Error, CustomStringConvertible {
  package var description: String { "interrupted" }

  package static func install() {
    var action = sigaction()
    let handler: @convention(c) (Int32) -> Void = { receivedSignal.store($0, ordering: .relaxed) }
    #if canImport(Glibc)
      action.__sigaction_handler.sa_handler = handler
    #else
      action.__sigaction_u.__sa_handler = handler
    #endif
    for number in [SIGINT, SIGTERM, SIGHUP] {
      var inherited = sigaction()
      sigaction(number, &action, &inherited)
      // Under nohup, a closed terminal must not end the show.
      let wasIgnored: Bool = withUnsafeBytes(of: inherited) { $0.load(as: Int.self) == 1 }
      if number == SIGHUP && wasIgnored { signal(number, SIG_IGN) }
    }
    // A closed pipe and a file size limit then come back from write() as errors.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
  }

  package static var isPending: Bool { receivedSignal.load(ordering: .relaxed) != 0 }

  package static func check() throws {
    if isPending { throw Interrupt() }
  }

  /// Ends the process by the signal that came, if one did. A shell takes only that as a reason to stop a loop.
  package static func passOn() {
    let number = receivedSignal.load(ordering: .relaxed)
    guard number != 0 else { return }
    ChildWatch.stopAll()
    signal(number, SIG_DFL)
    kill(getpid(), number)
  }
}

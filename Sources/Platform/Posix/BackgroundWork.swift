import Dispatch
import Synchronization

/// Work that may take long or hang, done on a queue while the window looks for its result from time to time.
package final class BackgroundWork<Answer: Sendable>: Sendable {
  private let result: Mutex<Answer?> = Mutex(nil)
  private let done: DispatchGroup = DispatchGroup()

  /// A queue of its own always gets a thread, however much other work is stuck.
  package init(
    on queue: DispatchQueue = DispatchQueue(label: "work"), _ work: @escaping @Sendable () -> Answer
  ) {
    queue.async(group: done) { [self] in
      let answer = work()
      result.withLock { $0 = answer }
    }
  }

  /// Nil until the work is done.
  package var answer: Answer? { result.withLock { $0 } }

  @discardableResult package func wait() -> Answer {
    while true {
      if let answer { return answer }
      done.wait()
    }
  }
}

import Dispatch
import Synchronization

/// Jobs that are done in the background one after another, and what has come of them.
package final class Errands<Outcome: Sendable>: Sendable {
  private let queue: DispatchQueue = DispatchQueue(label: "errands")
  private let outcomes: Mutex<[Outcome]> = Mutex([])

  package init() {}

  package func run(_ job: @escaping @Sendable () -> [Outcome]) {
    queue.async { [self] in
      let more = job()
      outcomes.withLock { $0 += more }
    }
  }

  /// Of the jobs that have ended since the last call. It never waits.
  package func collect() -> [Outcome] { outcomes.withLock { exchange(&$0, with: []) } }

  package func wait() { queue.sync {} }
}

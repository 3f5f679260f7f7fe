import Synchronization

/// Work that waits on the sound server. A server can hang, so the work is done on the sound system's queue,
/// and the window looks for its result from time to time.
package final class AudioRequest<Answer: Sendable>: Sendable {
  private let result: Mutex<Answer?> = Mutex(nil)

  package init(_ work: @escaping @Sendable () -> Answer) {
    AudioSystem.queue.async { [self] in
      let answer: Answer = work()
      result.withLock { $0 = answer }
    }
  }

  /// Nil until the work is done.
  package var answer: Answer? { result.withLock { $0 } }
}

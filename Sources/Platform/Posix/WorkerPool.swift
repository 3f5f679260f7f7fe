import Dispatch
import PhaseloopBase
import Synchronization

/// Runs `body` on a thread of its own.
package func startThread(_ body: @escaping @Sendable () -> Void) throws {
  final class Work {
    let body: () -> Void
    init(_ body: @escaping () -> Void) { self.body = body }
  }
  #if canImport(Glibc)
    var thread: pthread_t = 0
  #else
    var thread: pthread_t! = nil
  #endif
  var attributes = pthread_attr_t()
  pthread_attr_init(&attributes)
  defer { pthread_attr_destroy(&attributes) }
  pthread_attr_setstacksize(&attributes, 1 << 20)
  pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
  let work = Unmanaged.passRetained(Work(body))
  let code: Int32 = pthread_create(
    &thread, &attributes,
    {
      // Darwin's pointer is not optional, and Glibc's is.
      let context: UnsafeMutableRawPointer? = $0
      if let context { Unmanaged<Work>.fromOpaque(context).takeRetainedValue().body() }
      return nil
    }, work.toOpaque())
  if code != 0 { work.release() }
  guard code == 0 else { throw Problem.failure("no thread can be started: \(systemError(code))") }
}

/// Threads that share out the pieces of some work, and sleep in between. Running work allocates nothing.
///
/// Only a helper that has joined the work is waited for. So one whose core is taken by another program holds up nothing.
package final class WorkerPool: Workers {
  /// The two plain properties change only while `helpers` is closed and empty.
  private final class Shared: @unchecked Sendable {
    static var closed: Int { 1 << 30 }

    let start: DispatchSemaphore = DispatchSemaphore(value: 0)
    let done: DispatchSemaphore = DispatchSemaphore(value: 0)
    let nextPiece: Atomic<Int> = Atomic(0)
    /// How many have joined, and `closed` on top of that once no more may.
    let helpers: Atomic<Int> = Atomic(closed)
    let round: Atomic<Int> = Atomic(0)
    let expectsMore: Atomic<Bool> = Atomic(false)
    let isEnded: Atomic<Bool> = Atomic(false)
    var work: (any ParallelWork)?
    var pieceCount: Int = 0

    func drain(worker: Int) {
      while case let piece = nextPiece.add(1, ordering: .relaxed).oldValue, piece < pieceCount {
        work?.perform(piece: piece, worker: worker)
      }
    }

    func help(worker: Int) {
      while !isEnded.load(ordering: .relaxed) {
        start.wait()
        let current = round.load(ordering: .relaxed)
        guard join() else { continue }
        drain(worker: worker)
        if helpers.subtract(1, ordering: .acquiringAndReleasing).newValue == Self.closed { done.signal() }
        // The stages of one frame follow each other within microseconds. Between frames, the thread sleeps.
        spin { expectsMore.load(ordering: .relaxed) && round.load(ordering: .relaxed) == current }
      }
    }

    private func join() -> Bool {
      while case let count = helpers.load(ordering: .relaxed), count < Self.closed {
        if helpers.compareExchange(expected: count, desired: count + 1, ordering: .acquiring).exchanged {
          return true
        }
      }
      return false
    }
  }

  package let threadCount: Int
  private let shared: Shared = Shared()

  /// The calling thread is one of the `threadCount`. If the system grants fewer, the pool is smaller.
  package init(threadCount: Int) {
    var started: Int = 1
    while started < threadCount,
      (try? startThread { [shared, started] in shared.help(worker: started) }) != nil
    {
      started += 1
    }
    self.threadCount = started
  }

  deinit {
    shared.isEnded.store(true, ordering: .relaxed)
    for _ in 1..<threadCount { shared.start.signal() }
  }

  package func run(_ work: any ParallelWork, pieces: Int, moreFollows: Bool = false) {
    (shared.work, shared.pieceCount) = (work, pieces)
    shared.expectsMore.store(moreFollows, ordering: .relaxed)
    shared.nextPiece.store(0, ordering: .relaxed)
    shared.helpers.store(0, ordering: .releasing)
    for _ in 1..<threadCount { shared.start.signal() }
    shared.round.add(1, ordering: .relaxed)
    shared.drain(worker: 0)
    if shared.helpers.add(Shared.closed, ordering: .acquiringAndReleasing).oldValue > 0 {
      // The last piece is usually microseconds from done.
      spin { shared.helpers.load(ordering: .acquiring) > Shared.closed }
      shared.done.wait()
    }
    shared.work = nil
  }
}

/// Waits a moment without going to sleep, which would cost more than a short wait.
private func spin(while isWaiting: () -> Bool) {
  var spins = 0
  while spins < 200_000, isWaiting() { spins += 1 }
}

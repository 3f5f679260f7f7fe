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
  let code: Int32 = pthread_create(
    &thread, &attributes,
    {
      // Darwin's pointer is not optional, and Glibc's is.
      let context: UnsafeMutableRawPointer? = $0
      if let context { Unmanaged<Work>.fromOpaque(context).takeRetainedValue().body() }
      return nil
    }, Unmanaged.passRetained(Work(body)).toOpaque())
  guard code == 0 else { throw Problem.failure("no thread can be started: \(systemError(code))") }
}

/// Threads that share out the pieces of some work, and sleep in between. Running work allocates nothing.
package final class WorkerPool: Workers {
  /// The semaphores order every access to the two plain properties.
  private final class Shared: @unchecked Sendable {
    let start: DispatchSemaphore = DispatchSemaphore(value: 0)
    let done: DispatchSemaphore = DispatchSemaphore(value: 0)
    let nextPiece: Atomic<Int> = Atomic(0)
    let busyHelpers: Atomic<Int> = Atomic(0)
    let expectsMore: Atomic<Bool> = Atomic(false)
    var work: (any ParallelWork)?
    var pieceCount: Int = 0

    func drain(_ work: any ParallelWork, worker: Int) {
      while case let piece = nextPiece.add(1, ordering: .relaxed).oldValue, piece < pieceCount {
        work.perform(piece: piece, worker: worker)
      }
    }

    func help(worker: Int) {
      while true {
        // The stages of one frame follow each other within microseconds. Between frames, the thread sleeps.
        var spins: Int = 0
        while spins < 200_000, expectsMore.load(ordering: .relaxed), busyHelpers.load(ordering: .relaxed) == 0
        { spins += 1 }
        start.wait()
        guard let work else { return }
        drain(work, worker: worker)
        busyHelpers.subtract(1, ordering: .releasing)
        done.signal()
      }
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
    for _ in 1..<threadCount { shared.start.signal() }
  }

  package func run(_ work: any ParallelWork, pieces: Int, moreFollows: Bool = false) {
    shared.expectsMore.store(moreFollows, ordering: .relaxed)
    shared.work = work
    shared.pieceCount = pieces
    shared.nextPiece.store(0, ordering: .relaxed)
    for _ in 1..<threadCount { shared.start.signal() }
    shared.busyHelpers.add(threadCount - 1, ordering: .relaxed)
    shared.drain(work, worker: 0)
    // The last piece is usually microseconds from done, and going to sleep costs more than that.
    var spins: Int = 0
    while spins < 100_000, shared.busyHelpers.load(ordering: .acquiring) > 0 { spins += 1 }
    for _ in 1..<threadCount { shared.done.wait() }
    shared.work = nil
  }
}

/// Work that splits into independent, numbered pieces.
package protocol ParallelWork: AnyObject {
  /// `worker` is below the thread count, and no two threads have the same at once.
  func perform(piece: Int, worker: Int)
}

/// Threads that the program lends to the engine, which has none of its own.
package protocol Workers: AnyObject {
  var threadCount: Int { get }

  /// Returns when all is done. With `moreFollows`, the threads stay awake a moment for the next call.
  func run(_ work: any ParallelWork, pieces: Int, moreFollows: Bool)
}

import Dispatch
import PhaseloopPainting
import PhaseloopPosix
import Synchronization

/// Hands frames to a thread that writes them, so that drawing overlaps encoding. Two buffers take turns,
/// which keeps memory flat however long the render.
final class FrameQueue: Sendable {
  private let slots: [FrameBuffer]
  private let free: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let filled: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let failure: Mutex<(any Error)?> = Mutex(nil)
  private let isClosed: Atomic<Bool> = Atomic(false)

  private init(slots: [FrameBuffer]) { self.slots = slots }

  /// Calls `draw` for each frame on this thread, and `write` on another. The first error of either ends both.
  static func run(
    frameCount: Int, makeBuffer: () -> FrameBuffer, draw: (_ frame: Int, FrameBuffer) throws -> Void,
    write: @escaping @Sendable (_ frame: Int, FrameBuffer) throws -> Void
  ) throws {
    let queue = FrameQueue(slots: [makeBuffer(), makeBuffer()])
    for _ in queue.slots { queue.free.signal() }
    try startThread { queue.drain(frameCount: frameCount, write: write) }
    defer {
      queue.isClosed.store(true, ordering: .relaxed)
      queue.filled.signal()
    }
    for frame in 0..<frameCount {
      try queue.waitForSlot()
      try draw(frame, queue.slots[frame % 2])
      queue.filled.signal()
    }
    for _ in queue.slots { try queue.waitForSlot() }
  }

  private func drain(frameCount: Int, write: (Int, FrameBuffer) throws -> Void) {
    for frame in 0..<frameCount {
      filled.wait()
      guard !isClosed.load(ordering: .relaxed) else { return }
      do {
        try write(frame, slots[frame % 2])
      } catch {
        return failure.withLock { $0 = error }
      }
      free.signal()
    }
  }

  /// Stays alert to Ctrl-C, even when the writer is stuck.
  private func waitForSlot() throws {
    repeat {
      try Interrupt.check()
      if let error = failure.withLock({ $0 }) { throw error }
    } while free.wait(timeout: .now() + 0.05) == .timedOut
  }
}

import PhaseloopBase

/// Zeroed memory for plain values, straight from the system. Pages that are never touched cost nothing, and
/// all of it goes back when a resize drops it, which the heap would not promise.
final class Buffer<Element> {
  let start: UnsafeMutablePointer<Element>
  let count: Int
  private let length: Int

  init(count: Int) {
    length = max(1, count * MemoryLayout<Element>.stride)
    guard let allocation = mmap(nil, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0),
      allocation != MAP_FAILED
    else {
      let message: String = "phaseloop: out of memory; try a smaller --size\n"
      _ = write(2, message, message.utf8.count)
      _exit(1)
    }
    self.count = count
    start = allocation.bindMemory(to: Element.self, capacity: count)
  }

  deinit { munmap(start, length) }

  subscript(index: Int) -> Element {
    get { start[index] }
    set { start[index] = newValue }
  }
}

/// A list that grows in place, for threads to read through plain pointers.
struct GrowingBuffer<Element> {
  private var storage: Buffer<Element>
  private(set) var start: UnsafeMutablePointer<Element>
  private var capacity: Int = 1024
  var count: Int = 0

  init() {
    storage = Buffer(count: capacity)
    start = storage.start
  }

  @inline(__always) mutating func append(_ element: Element) {
    if count == capacity { grow() }
    start[count] = element
    count += 1
  }

  private mutating func grow() {
    let larger = Buffer<Element>(count: capacity * 2)
    larger.start.update(from: start, count: count)
    storage = larger
    start = larger.start
    capacity = larger.count
  }
}

import Numerics

/// Zeroed memory for plain values, on a cache-line boundary. Pages that are never touched cost nothing.
final class Buffer<Element> {
  let start: UnsafeMutablePointer<Element>
  let count: Int
  private let allocation: UnsafeMutableRawPointer

  init(count: Int) {
    guard let allocation = calloc(1, count * MemoryLayout<Element>.stride + 64) else {
      let message: String = "phaseloop: out of memory; try a smaller --size\n"
      _ = write(2, message, message.utf8.count)
      _exit(1)
    }
    self.allocation = allocation
    self.count = count
    start = (allocation + (-Int(bitPattern: allocation) & 63)).bindMemory(to: Element.self, capacity: count)
  }

  deinit { free(allocation) }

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
    let larger: Buffer<Element> = Buffer(count: capacity * 2)
    larger.start.update(from: start, count: count)
    (storage, start, capacity) = (larger, larger.start, larger.count)
  }
}

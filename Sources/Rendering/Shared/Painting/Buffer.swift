import PhaseloopBase

/// Zeroed memory for plain values, straight from the system. Pages that are never touched cost nothing, and
/// all of it goes back when a resize drops it, which the heap would not promise.
///
/// What other modules call in their loops is `@inlinable`, or they would get slow, generic code.
@usableFromInline package final class Buffer<Element> {
  @usableFromInline package let start: UnsafeMutablePointer<Element>
  package let count: Int
  private let allocation: UnsafeMutableRawPointer
  private let length: Int

  /// One that `isDense` will be used all over, so it gets large pages, which spare a tile a lookup for each row.
  package init(count: Int, isDense: Bool = false) {
    let page = isDense && count * MemoryLayout<Element>.stride > 1 << 21 ? 1 << 21 : 0
    length = max(1, count * MemoryLayout<Element>.stride) + page
    guard let allocation = mmap(nil, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0),
      allocation != MAP_FAILED
    else {
      let message: String = "phaseloop: out of memory; try a smaller --size\n"
      _ = write(2, message, message.utf8.count)
      _exit(1)
    }
    #if os(Linux)
      if page > 0 { madvise(allocation, length, MADV_HUGEPAGE) }
    #endif
    self.count = count
    self.allocation = allocation
    start = (allocation + (-Int(bitPattern: allocation) & max(0, page - 1))).bindMemory(
      to: Element.self, capacity: count)
  }

  deinit { munmap(allocation, length) }

  @inlinable package subscript(index: Int) -> Element {
    get { start[index] }
    set { start[index] = newValue }
  }
}

/// A list that grows in place, for threads to read through plain pointers.
@usableFromInline package struct GrowingBuffer<Element> {
  private var storage: Buffer<Element>
  @usableFromInline package private(set) var start: UnsafeMutablePointer<Element>
  @usableFromInline private(set) var capacity: Int = 1024
  @usableFromInline package var count: Int = 0

  package init() {
    storage = Buffer(count: capacity)
    start = storage.start
  }

  @inlinable @inline(__always) package mutating func append(_ element: Element) {
    if count == capacity { grow() }
    start[count] = element
    count += 1
  }

  @usableFromInline mutating func grow() {
    let larger = Buffer<Element>(count: capacity * 2)
    larger.start.update(from: start, count: count)
    storage = larger
    start = larger.start
    capacity = larger.count
  }
}

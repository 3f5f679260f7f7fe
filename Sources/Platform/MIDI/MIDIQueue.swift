import PhaseloopBase
import Synchronization

/// Carries messages from any number of threads to one. Adding neither locks nor allocates, as JACK demands of its
/// callback. When it is full, new messages are dropped.
package final class MIDIQueue: Sendable {
  package static let capacity: Int = 1024

  /// Each holds a port and three bytes, or 0 while it is empty.
  private let slots: [AtomicWord] = (0..<capacity).map { _ in AtomicWord() }
  private let added: Atomic<Int> = Atomic(0)
  private let taken: Atomic<Int> = Atomic(0)

  package init() {}

  /// Only messages of one to three bytes are of use.
  package func add(_ bytes: UnsafeBufferPointer<UInt8>, from port: Int) {
    guard (1...3).contains(bytes.count) else { return }
    var word = port << 25 | 1 << 24
    for index in bytes.indices { word |= Int(bytes[index]) << (8 * index) }
    var place: Int
    repeat {
      place = added.load(ordering: .relaxed)
      guard place - taken.load(ordering: .acquiring) < Self.capacity else { return }
    } while !added.compareExchange(expected: place, desired: place + 1, ordering: .relaxed).exchanged
    slots[place % Self.capacity].value.store(word, ordering: .releasing)
  }

  package func take() -> InputEvent? {
    let word = slots[taken.load(ordering: .relaxed) % Self.capacity].value.exchange(0, ordering: .acquiring)
    guard word != 0 else { return nil }
    taken.add(1, ordering: .releasing)
    return .midi(word >> 25, SIMD3(truncatingIfNeeded: SIMD3(word, word >> 8, word >> 16)))
  }
}

/// An array cannot hold an `Atomic` itself.
final class AtomicWord: Sendable {
  let value: Atomic<Int> = Atomic(0)
}

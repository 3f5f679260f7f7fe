import PhaseloopPosix
import Synchronization

/// Keeps what is in use, in two generations: what was not asked for again by the time the newer one fills up is
/// dropped. What a picture still holds is found again even then, however much that is. Any thread may ask.
final class Cache<Key: Hashable & Sendable, Value: AnyObject & Sendable>: Sendable {
  private struct Generations {
    /// Nil for what could not be made.
    var recent: [Key: Value?] = [:]
    var older: [Key: Value?] = [:]
    var dropped: [Key: Weak<Value>] = [:]
    var recentPixels: Int = 0
    var birth: Double = Host.now

    mutating func age() {
      for (key, value) in older { dropped[key] = Weak(value: value) }
      self = Generations(older: recent, dropped: dropped.filter { $0.value.value != nil })
    }
  }

  private let generations: Mutex<Generations> = Mutex(Generations())
  private let seconds: Double
  private let pixels: @Sendable (Value) -> Int

  /// A generation also counts as full once it is `seconds` old.
  init(seconds: Double = .infinity, pixels: @escaping @Sendable (Value) -> Int) {
    self.seconds = seconds
    self.pixels = pixels
  }

  /// Nil if it would have to be made first.
  func known(_ key: Key) -> Value?? {
    generations.withLock { $0.recent[key] ?? $0.older[key] ?? $0.dropped[key]?.value.map(Optional.some) }
  }

  /// The lock is not held while a value is made, so that a large picture holds up no other thread.
  func value(for key: Key, make: () -> Value?) -> Value? {
    if let recent = generations.withLock({ $0.recent[key] }) { return recent }
    let value = known(key) ?? make()
    generations.withLock { (kept: inout Generations) in
      if kept.recent.count >= 1100 || kept.recentPixels > 24 << 20 || Host.now - kept.birth > seconds {
        kept.age()
      }
      kept.recent[key] = .some(value)
      kept.recentPixels += value.map(pixels) ?? 0
    }
    return value
  }
}

struct Weak<Value: AnyObject & Sendable> {
  weak var value: Value?
}

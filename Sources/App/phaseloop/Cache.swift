import PhaseloopPosix
import Synchronization

/// Keeps what is in use, in two generations: what was not asked for again by the time the newer one fills up is
/// dropped. Any thread may ask.
final class Cache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
  private struct Generations {
    var recent: [Key: Value] = [:]
    var older: [Key: Value] = [:]
    var recentPixels: Int = 0
    let birth: Double = Host.now
  }

  private let generations: Mutex<Generations> = Mutex(Generations())
  private let seconds: Double
  private let pixels: @Sendable (Value) -> Int

  /// A generation also counts as full once it is `seconds` old.
  init(seconds: Double = .infinity, pixels: @escaping @Sendable (Value) -> Int) {
    self.seconds = seconds
    self.pixels = pixels
  }

  /// The lock is not held while a value is made, so that a large picture holds up no other thread.
  func value(for key: Key, make: () -> Value) -> Value {
    if let known = generations.withLock({ $0.recent[key] }) { return known }
    let value = generations.withLock { $0.older[key] } ?? make()
    generations.withLock { (kept: inout Generations) in
      if kept.recent.count >= 400 || kept.recentPixels > 24 << 20 || Host.now - kept.birth > seconds {
        kept = Generations(older: kept.recent)
      }
      kept.recent[key] = value
      kept.recentPixels += pixels(value)
    }
    return value
  }

  func forget(where isStale: (Key) -> Bool) {
    generations.withLock { (kept: inout Generations) in
      kept.recent = kept.recent.filter { !isStale($0.key) }
      kept.older = kept.older.filter { !isStale($0.key) }
    }
  }
}

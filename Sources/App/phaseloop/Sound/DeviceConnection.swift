import PhaseloopBase
import Posix
import SDL

/// Keeps a sound device open: it looks for one once a second until there is one, and again when that is gone.
struct DeviceConnection {
  enum News {
    case opened(AudioDevice)
    case lost, notFound
  }

  /// A server that takes longer than this to answer counts as absent, until it does.
  private static let patience: Int = 3 * Tick.rate

  private(set) var device: AudioDevice?
  /// False while a first attempt may yet work.
  private(set) var isMissing: Bool = false
  private let open: @Sendable () -> AudioDevice?
  private var attempt: BackgroundWork<AudioDevice?>?
  private var ticksSinceAttempt: Int = Tick.rate

  init(open: @escaping @Sendable () -> AudioDevice?) { self.open = open }

  /// Call it once a tick. It never waits, and tells of each outage once.
  mutating func tick(hasStalled: Bool = false) -> News? {
    if let device {
      guard hasStalled || !device.isConnected else { return nil }
      self.device = nil
      isMissing = true
      ticksSinceAttempt = 0
      return .lost
    }
    ticksSinceAttempt += 1
    guard let attempt else {
      if ticksSinceAttempt >= Tick.rate {
        attempt = BackgroundWork(on: AudioSystem.queue, open)
        ticksSinceAttempt = 0
      }
      return nil
    }
    switch attempt.answer {
    case .some(let opened?):
      self.attempt = nil
      device = opened
      isMissing = false
      return .opened(opened)
    case .some(nil): self.attempt = nil
    case nil: guard ticksSinceAttempt > Self.patience else { return nil }
    }
    defer { isMissing = true }
    return isMissing ? nil : .notFound
  }

  /// Lets go of the device, so that another can be chosen.
  mutating func reopen() {
    device = nil
    ticksSinceAttempt = Tick.rate
  }
}

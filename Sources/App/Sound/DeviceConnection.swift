import PhaseloopBase
import PhaseloopPosix
import PhaseloopSDL

/// Keeps one of SDL's devices open: it looks for one once a second until there is one, and again when that is gone.
struct DeviceConnection {
  /// A server that takes longer than this to answer counts as absent, until it does.
  private static let patience: Seconds = 3

  private(set) var device: AudioDevice?
  /// False while a first attempt may yet work.
  private(set) var isMissing: Bool = false
  private let open: @Sendable () -> AudioDevice?
  private var attempt: BackgroundWork<AudioDevice?>?
  private var lastAttempt: Seconds = -.infinity

  init(open: @escaping @Sendable () -> AudioDevice?) { self.open = open }

  /// It never waits.
  mutating func poll(hasStalled: Bool = false) {
    if let device {
      guard hasStalled || !device.isConnected else { return }
      self.device = nil
      isMissing = true
      lastAttempt = Host.now
    } else if let answer = attempt?.answer {
      attempt = nil
      device = answer
      isMissing = answer == nil
    } else if attempt != nil {
      isMissing = isMissing || Host.now - lastAttempt > Self.patience
    } else if Host.now - lastAttempt >= 1 {
      attempt = BackgroundWork(on: AudioSystem.queue, open)
      lastAttempt = Host.now
    }
  }
}

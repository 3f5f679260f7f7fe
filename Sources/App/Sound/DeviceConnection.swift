import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopSDL

/// Keeps one of SDL's devices open: it looks for one once a second until there is one, and again when that is gone.
struct DeviceConnection {
  /// A server that takes longer than this to answer counts as absent, until it does.
  private static let patience: Seconds = 3

  private(set) var device: AudioDevice?
  /// False while a first attempt may yet work.
  private(set) var isMissing: Bool = false
  private let microphone: SoundChoice?
  private var attempt: BackgroundWork<AudioDevice?>?
  private var lastAttempt: Seconds = -.infinity

  /// With no `microphone`, it is to the default speakers.
  init(microphone: SoundChoice?) { self.microphone = microphone }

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
      attempt = BackgroundWork(on: AudioSystem.queue) { [microphone] in
        AudioDevice(microphone: microphone, rate: Audio.rate)
      }
      lastAttempt = Host.now
    }
  }
}

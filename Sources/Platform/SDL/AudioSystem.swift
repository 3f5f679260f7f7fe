import Dispatch
import PhaseloopBase
import PhaseloopCSDL2

/// SDL's connection to the speakers and microphones. Dropping it and making another is the way to survive a restart.
package final class AudioSystem: Sendable {
  /// Closing anything waits on the server, so it is done here, in order with all else that does.
  package static let queue: DispatchQueue = DispatchQueue(label: "sound")

  private let subsystem: Subsystem

  package init() throws {
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "phaseloop")

    subsystem = try Subsystem(SDL_INIT_AUDIO, stoppingOn: Self.queue, orSay: "there is no sound system")
  }

  /// Waits for what is being closed. False if the server does not let that happen in time.
  package static func finishClosing(within seconds: Double) -> Bool {
    let done = DispatchSemaphore(value: 0)
    // Twice round, since an errand that is still running leaves its own closing behind it.
    queue.async { queue.async { done.signal() } }
    return done.wait(timeout: .now() + seconds) == .success
  }

  /// None under a sound server, which may move SDL's capture to another source unasked.
  package var microphones: [SoundSource] {
    guard !["pulseaudio", "pipewire"].contains(text(SDL_GetCurrentAudioDriver())) else { return [] }
    var name: UnsafeMutablePointer<CChar>?
    defer { SDL_free(name) }
    var format = SDL_AudioSpec()
    let usual = SDL_GetDefaultAudioInfo(&name, &format, 1) == 0 ? text(name) : nil
    let names = (0..<max(0, SDL_GetNumAudioDevices(1))).compactMap { text(SDL_GetAudioDeviceName($0, 1)) }
    return names.map { SoundSource(identity: $0, name: $0, isDefault: $0 == usual) }
  }
}

import CSDL2
import Posix

/// The connection to the sound server. Dropping it and making another is the way to survive a restart.
package final class AudioSystem {
  /// Monitors of what the speakers play exist only under PulseAudio, and PipeWire's stand-in for it.
  package init(needsMonitors: Bool = false) throws(SDLError) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1")
    SDL_SetHint(SDL_HINT_AUDIO_INCLUDE_MONITORS, "1")
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "phaseloop")
    if needsMonitors {
      SDL_SetHint(SDL_HINT_AUDIODRIVER, "pulseaudio")
    } else {
      SDL_ResetHint(SDL_HINT_AUDIODRIVER)
    }
    try check(SDL_InitSubSystem(SDL_INIT_AUDIO), "there is no sound system")
  }

  deinit { SDL_QuitSubSystem(SDL_INIT_AUDIO) }

  package func deviceNames(capturing: Bool) -> [String] {
    (0..<max(0, SDL_GetNumAudioDevices(capturing ? 1 : 0))).compactMap {
      text(SDL_GetAudioDeviceName($0, capturing ? 1 : 0))
    }
  }

  package func defaultName(capturing: Bool) -> String? {
    var name: UnsafeMutablePointer<CChar>?
    var format: SDL_AudioSpec = SDL_AudioSpec()
    guard SDL_GetDefaultAudioInfo(&name, &format, capturing ? 1 : 0) == 0 else { return nil }
    defer { SDL_free(name) }
    return text(name)
  }
}

/// An open microphone, monitor or speaker. SDL converts whatever it is to 16-bit stereo at the given rate.
package final class AudioDevice {
  /// The samples that SDL holds beyond its queue.
  package static let bufferLength: Int = 512

  private let system: AudioSystem
  private let device: SDL_AudioDeviceID

  /// With no `name`, the system's default.
  package init(on system: AudioSystem, name: String?, capturing: Bool, rate: Int) throws(SDLError) {
    self.system = system
    var wanted: SDL_AudioSpec = SDL_AudioSpec()
    (wanted.freq, wanted.format, wanted.channels, wanted.samples) = (
      Int32(rate), SDL_AudioFormat(AUDIO_S16LSB), 2, UInt16(Self.bufferLength)
    )
    device = SDL_OpenAudioDevice(name, capturing ? 1 : 0, &wanted, nil, 0)
    guard device != 0 else { throw SDLError("\(name ?? "the sound device") cannot be opened") }
    SDL_PauseAudioDevice(device, 0)
  }

  deinit { SDL_CloseAudioDevice(device) }

  package var isConnected: Bool { SDL_GetAudioDeviceStatus(device) == SDL_AUDIO_PLAYING }

  /// Samples that wait to be read, or to be played.
  package var queued: Int { Int(SDL_GetQueuedAudioSize(device)) / 4 }

  package func read(count: Int) -> [SIMD2<Int16>] {
    var samples: [SIMD2<Int16>] = Array(repeating: .zero, count: count)
    SDL_DequeueAudio(device, &samples, UInt32(count * 4))
    return samples
  }

  package func play(_ samples: [SIMD2<Int16>]) { SDL_QueueAudio(device, samples, UInt32(samples.count * 4)) }
}

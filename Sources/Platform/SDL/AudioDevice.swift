import PhaseloopCSDL2

/// An open microphone, monitor or speaker. SDL converts whatever it is to 16-bit stereo at the given rate.
package final class AudioDevice: Sendable {
  /// The samples that SDL holds beyond its queue.
  package static let bufferLength: Int = 512

  package let system: AudioSystem
  package let name: String?
  private let device: SDL_AudioDeviceID

  /// With no `name`, the system's default.
  package init(on system: AudioSystem, name: String?, capturing: Bool, rate: Int) throws(SDLError) {
    self.system = system
    self.name = name
    var wanted = SDL_AudioSpec()
    wanted.freq = Int32(rate)
    wanted.format = SDL_AudioFormat(AUDIO_S16LSB)
    wanted.channels = 2
    wanted.samples = UInt16(Self.bufferLength)
    device = SDL_OpenAudioDevice(name, capturing ? 1 : 0, &wanted, nil, 0)
    guard device != 0 else { throw SDLError("\(name ?? "the sound device") cannot be opened") }
    SDL_PauseAudioDevice(device, 0)
  }

  deinit { AudioSystem.queue.async { [device] in SDL_CloseAudioDevice(device) } }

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

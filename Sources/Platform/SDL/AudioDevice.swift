import PhaseloopBase
import PhaseloopCSDL2

/// An open microphone or speaker. SDL converts whatever it is to 16-bit stereo at the given rate.
package final class AudioDevice: Sendable {
  /// The samples that SDL holds beyond its queue.
  package static let bufferLength: Int = 512

  /// Of a microphone.
  package let name: String?
  private let system: AudioSystem
  private let device: SDL_AudioDeviceID

  /// With no `microphone`, the default speakers.
  package init?(microphone: SoundChoice?, rate: Int) {
    guard let system = try? AudioSystem() else { return nil }
    let name = microphone.flatMap { system.microphones.chosen(by: $0).first?.identity }
    guard microphone == nil ? SDL_GetNumAudioDevices(0) > 0 : name != nil else { return nil }
    (self.system, self.name) = (system, name)
    var wanted = SDL_AudioSpec()
    wanted.freq = Int32(rate)
    wanted.format = SDL_AudioFormat(AUDIO_S16LSB)
    wanted.channels = 2
    wanted.samples = UInt16(Self.bufferLength)
    device = SDL_OpenAudioDevice(name, microphone == nil ? 0 : 1, &wanted, nil, 0)
    guard device != 0 else { return nil }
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

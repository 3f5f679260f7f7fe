import PhaseloopEngine
import PhaseloopSDL

/// The default speakers, opened when first needed and again after they go away.
package final class Speaker {
  private var link: DeviceConnection = DeviceConnection(microphone: nil)
  private var waiting: SoundBuffer<[Sample]> = SoundBuffer(limit: .max, inHand: 0)

  package init() {}

  package var isMissing: Bool { link.isMissing }

  /// The blocks that have been given and not heard yet; nil while there is nothing to play on.
  package func backlog() -> Int? {
    link.poll()
    return link.device.map { ($0.queued + AudioDevice.bufferLength) / Audio.blockLength }
  }

  package func play(_ block: [Sample]) { link.device?.play(block) }

  /// For sound that comes a tick at a time: keeps a little in hand, and never lets it pile up.
  package func playSteadily(_ block: [Sample]) {
    waiting.append([block], most: 5)
    while backlog() ?? .max < 20, let next = waiting.take(holding: link.device?.queued == 0 ? 4 : 0)?.last {
      play(next)
    }
  }
}

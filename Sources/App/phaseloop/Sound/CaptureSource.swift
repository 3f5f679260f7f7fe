import PhaseloopBase
import PhaseloopEngine
import Posix
import SDL

/// A microphone, or a monitor of the speakers. While there is none it gives silence, and keeps looking.
final class CaptureSource: AudioSource {
  /// "mic", "system", or part of a device's name.
  let source: String
  let isOver: Bool = false
  private var link: DeviceConnection
  private var ticksWithoutBlocks: Int = 0
  private var ticksOfSilence: Int = 0
  private var hasSoundMoved: BackgroundWork<Bool>?

  init(source: String) {
    self.source = source
    link = DeviceConnection {
      guard let system = try? AudioSystem(needsMonitors: source.matches("system")),
        let name = system.captureDevice(for: source)
      else { return nil }
      return try? AudioDevice(on: system, name: name, capturing: true, rate: Audio.rate)
    }
  }

  func nextBlocks(telling announce: (String) -> Void) -> [[Sample]] {
    ticksWithoutBlocks += 1
    switch link.tick(hasStalled: ticksWithoutBlocks > 5 * Tick.rate) {
    case .opened(let device):
      announce("listening to \(device.name ?? source)")
      ticksWithoutBlocks = 0
      hasSoundMoved = nil
    case .lost: announce("the sound device went away; waiting for it")
    case .notFound:
      announce("no sound device for \(quoted(source)); waiting for one (see `phaseloop list audio`)")
    case nil: break
    }
    guard let device = link.device, device.queued >= Audio.blockLength else {
      // A short wait is only the sound arriving in bursts.
      return link.device == nil || ticksWithoutBlocks > Tick.rate / 4 ? [Audio.silentBlock] : []
    }
    ticksWithoutBlocks = 0
    let waiting: Int = device.queued / Audio.blockLength
    // A little is kept in hand, to ride out bursts. After a stall, the rest is caught up with at once.
    let count = waiting > 60 ? waiting - 8 : waiting > 8 ? 2 : 1
    let blocks: [[Sample]] = (0..<count).map { _ in device.read(count: Audio.blockLength) }
    ticksOfSilence = blocks[0] == Audio.silentBlock ? ticksOfSilence + 1 : 0
    if source.matches("system") { followSpeakers(from: device) }
    return blocks
  }

  /// A monitor falls silent when the sound moves to other speakers, such as headphones.
  private func followSpeakers(from device: AudioDevice) {
    if let hasMoved = hasSoundMoved?.answer {
      hasSoundMoved = nil
      if hasMoved { link.reopen() }
    } else if hasSoundMoved == nil, ticksOfSilence >= 2 * Tick.rate {
      ticksOfSilence = 0
      hasSoundMoved = BackgroundWork(on: AudioSystem.queue) {
        device.system.monitorNames.count > 1 && Self.presentMonitor().map { $0 != device.name } == true
      }
    }
  }

  /// SDL asks for the default speakers only as it connects, so a new process has to ask for us.
  private static func presentMonitor() -> String? {
    let rows: String? = try? Subprocess.output(of: Host.executablePath, ["list", "audio"])
    return rows?.split(separator: "\n").map { $0.split(separator: "\t") }
      .first { $0.dropFirst().contains("system") }.map { String($0[0]) }
  }
}

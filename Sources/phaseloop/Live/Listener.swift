import Diagnostics
import GameLoop
import SDL
import Sound

/// A microphone, or a monitor of the speakers. While there is none it gives silence, and keeps looking.
final class Listener: LiveSound {
  private static let retryTicks: Int = Tick.rate

  private let source: String
  private var device: AudioDevice?
  private var ticksWithoutSound: Int = retryTicks
  private var hasComplained: Bool = false

  /// `source` is "mic", "system", or part of a device's name.
  init(source: String) { self.source = source }

  func nextBlocks(telling announce: (String) -> Void) -> [[Sample]] {
    ticksWithoutSound += 1
    if let device, !device.isConnected || ticksWithoutSound > 5 * Self.retryTicks {
      announce("the sound device went away; waiting for it")
      (self.device, ticksWithoutSound, hasComplained) = (nil, 0, true)
    } else if device == nil, ticksWithoutSound >= Self.retryTicks {
      connect(telling: announce)
    }
    guard let device, device.queued >= Audio.blockLength else {
      // A short wait is only the sound arriving in bursts.
      return device == nil || ticksWithoutSound > Tick.rate / 4 ? [Audio.silentBlock] : []
    }
    ticksWithoutSound = 0
    let waiting: Int = device.queued / Audio.blockLength
    // After a stall, most of what piled up is of no use any more.
    if waiting > 60 { _ = device.read(count: (waiting - 8) * Audio.blockLength) }
    return (0..<(waiting > 8 ? 2 : 1)).map { _ in device.read(count: Audio.blockLength) }
  }

  private func connect(telling announce: (String) -> Void) {
    ticksWithoutSound = 0
    if let system = try? AudioSystem(needsMonitors: source.matches("system")), let name = choose(on: system) {
      device = try? AudioDevice(on: system, name: name, capturing: true, rate: Audio.rate)
      if device != nil { return announce("listening to \(name)") }
    }
    if !hasComplained {
      announce("no sound device for \(quoted(source)); waiting for one (see `phaseloop list audio`)")
    }
    hasComplained = true
  }

  private func choose(on system: AudioSystem) -> String? {
    let names: [String] = system.deviceNames(capturing: true)
    let monitors: [String] = names.filter { $0.mentions("monitor") }
    if source.matches("system") {
      let speakers: String? = names.isEmpty ? nil : system.defaultName(capturing: false)
      return monitors.first { speakers.map($0.hasSuffix) ?? false } ?? monitors.first
    }
    guard source.matches("mic") else {
      return names.first(where: source.matches) ?? names.first { $0.mentions(source) }
    }
    let microphones: [String] = names.filter { !monitors.contains($0) }
    let usual: String? = microphones.isEmpty ? nil : system.defaultName(capturing: true)
    return microphones.first { $0 == usual } ?? microphones.first
  }
}

extension String {
  fileprivate func mentions(_ part: String) -> Bool {
    let (whole, wanted): ([UInt8], [UInt8]) = (Array(lowercased().utf8), Array(part.lowercased().utf8))
    return whole.indices.contains { whole[$0...].starts(with: wanted) }
  }
}

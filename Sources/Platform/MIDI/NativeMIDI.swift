import PhaseloopBase
import PhaseloopPosix

/// MIDI through ALSA's sequencer, or on a Mac through Core MIDI.
final class NativeMIDI: MIDISystem {
  private let queue: MIDIQueue
  private let lookout: MIDIPort
  private var ports: [String: (port: MIDIPort, name: String)] = [:]
  private var portCount: Int = 0

  /// A login manager changes the device's permissions with the active user, which is no reason to let go of it.
  static var isRunning: Bool {
    #if os(Linux)
      Path.exists("/dev/snd/seq")
    #else
      true
    #endif
  }

  init?(into queue: MIDIQueue) {
    guard let lookout = MIDIPort(number: 0, into: queue) else { return nil }
    (self.queue, self.lookout) = (queue, lookout)
    lookout.offerPort()
  }

  var isAlive: Bool { Self.isRunning }
  var deviceNames: [String] { lookout.deviceNames }

  func listen(to device: String) -> Bool {
    if let known = ports[device], !Self.isCutOff(port: known.name) { return true }
    portCount += 1
    let name = "from device \(getpid()).\(portCount)"
    let port = MIDIPort(number: portCount, into: queue)
    ports[device] = port.flatMap { $0.listen(to: device, as: name) ? ($0, name) : nil }
    return ports[device] != nil
  }

  func forget(_ device: String) { ports[device] = nil }

  /// RtMidi cannot tell, but the kernel lists each port, and under it its connections.
  private static func isCutOff(port name: String) -> Bool {
    let lines = Host.kernelLines(at: "/proc/asound/seq/clients").drop { !$0.mentions("\"\(name)\"") }
    return !lines.isEmpty && lines.dropFirst().first?.mentions("Connected From") != true
  }
}

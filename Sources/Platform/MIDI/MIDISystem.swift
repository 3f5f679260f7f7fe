/// A way to MIDI devices. It also offers a port that other programs can connect to.
protocol MIDISystem: AnyObject {
  /// False once its server has gone.
  var isAlive: Bool { get }
  var deviceNames: [String] { get }

  /// Connects to a device, unless it is connected already. Returns whether it is.
  func listen(to device: String) -> Bool
  func forget(_ device: String)
}

extension [any MIDISystem] {
  /// With those that have started, and without those that have stopped. Trying one that is not there would only print
  /// its complaints.
  func renewed(into queue: MIDIQueue) -> Self {
    let alive = filter(\.isAlive)
    let opened: [(any MIDISystem)?] = [
      NativeMIDI.isRunning && !alive.contains { $0 is NativeMIDI } ? NativeMIDI(into: queue) : nil,
      JackMIDI.isRunning && !alive.contains { $0 is JackMIDI } ? JackMIDI(into: queue) : nil,
    ]
    return alive + opened.compactMap(\.self)
  }

  /// Each once, or its notes would come twice.
  var devices: [(system: any MIDISystem, name: String)] {
    let hearsALSA = contains { $0 is NativeMIDI }
    return flatMap { (system: any MIDISystem) in
      system.deviceNames.filter { !(hearsALSA && system is JackMIDI && mirrorsALSA(jackPort: $0)) }
        .map { (system, $0) }
    }
  }
}

/// Whether it is a copy of one of ALSA's ports, made by PipeWire, by a2jmidid or by JACK 1.
package func mirrorsALSA(jackPort name: String) -> Bool {
  ["Midi-Bridge:", "a2j:", "alsa_midi:"].contains(where: name.hasPrefix)
}

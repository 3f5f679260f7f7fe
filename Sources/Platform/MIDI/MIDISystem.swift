import PhaseloopBase
import PhaseloopPosix

/// A way to MIDI devices. It also offers a port that other programs can connect to.
protocol MIDISystem: AnyObject {
  /// Gets a number for the device, and a message, on the system's own thread.
  typealias Receiver = @Sendable (Int, SIMD3<UInt8>) -> Void

  /// False once its server has gone.
  var isAlive: Bool { get }
  var deviceNames: [String] { get }

  /// Connects to a device, unless it is connected already. Returns whether it is.
  func listen(to device: String) -> Bool
  func forget(_ device: String)
}

/// Opens the systems that are running and not yet among `systems`. Trying one that is not there would only print its
/// complaints.
func openSystems(beside systems: [any MIDISystem], receive: @escaping MIDISystem.Receiver) -> [any MIDISystem]
{
  var opened: [(any MIDISystem)?] = []
  if NativeMIDI.isRunning, !systems.contains(where: { $0 is NativeMIDI }) {
    opened.append(NativeMIDI(receive: receive))
  }
  if JackMIDI.isRunning, !systems.contains(where: { $0 is JackMIDI }) {
    opened.append(JackMIDI(receive: receive))
  }
  return opened.compactMap(\.self)
}

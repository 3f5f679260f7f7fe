import PhaseloopBase
import PhaseloopMIDI
import PhaseloopOSC
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopStorage

/// All that the window's events come from.
package struct InputDevices {
  /// Where SDL's community list of pad mappings is looked for.
  package static var padMappingFiles: [String] {
    [UserFolder.standard.root, UserFolder.settings, "."].map { $0 + "/gamecontrollerdb.txt" }
  }

  private(set) var pads: Gamepads?
  private let midi: MIDIInput?
  private let osc: OSCListener?

  package init(midi: MIDIInput?, osc: OSCListener?) { (self.midi, self.osc) = (midi, osc) }

  mutating func findPads() {
    do { pads = try Gamepads(mappingFiles: Self.padMappingFiles) } catch { report("warning: \(error)") }
  }

  func poll(_ window: Window, handle: (InputEvent) -> Void, announce: (String) -> Void) {
    InputEvent.poll(window, pads: pads, handle)
    midi?.poll(handle, telling: announce)
    osc?.poll(handle)
  }
}

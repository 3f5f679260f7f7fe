import PhaseloopBase
import PhaseloopPosix
import Synchronization

/// Listens to MIDI devices as they come and go. They are looked for on another thread, since a server can hang.
package final class MIDIInput: Sendable {
  private static let pause: Seconds = 0.5
  private static let advice: String =
    "is not installed (on Debian 13: apt install librtmidi7; on 12: librtmidi6)"

  private let queue: MIDIQueue = MIDIQueue()
  private let news: Mutex<[String]> = Mutex([])

  /// Whether its thread may be inside a library.
  package static var isListening: Bool { hasStarted.load(ordering: .relaxed) }
  private static let hasStarted: Atomic<Bool> = Atomic(false)

  package static func deviceNames() throws -> [String] {
    try checkLibraries()
    return [any MIDISystem]().renewed(into: MIDIQueue()).devices.map(\.name)
  }

  /// With `name`, only devices that have it in theirs. It listens for as long as the program runs.
  package init(name: String?) throws {
    try Self.checkLibraries()
    Self.hasStarted.store(true, ordering: .relaxed)
    try startThread { [self] in watch(for: name) }
  }

  package func poll(_ handle: (InputEvent) -> Void, telling announce: (String) -> Void) {
    news.withLock { exchange(&$0, with: []) }.forEach(announce)
    for _ in 0..<MIDIQueue.capacity {
      guard let event = queue.take() else { return }
      handle(event)
    }
  }

  private static func checkLibraries() throws {
    guard !MIDIPort.isInstalled else { return }
    guard JackMIDI.isInstalled else { throw Problem.failure("MIDI needs RtMidi, which \(advice)") }
    warn("only JACK's MIDI devices can be heard, since RtMidi \(advice)")
  }

  private func watch(for name: String?) {
    var systems: [any MIDISystem] = []
    // Whether each could be opened.
    var devices: [String: Bool] = [:]
    for round in 0... {
      systems = systems.renewed(into: queue)
      let present = systems.devices.filter { name.map($0.name.mentions) ?? true }
      for device in devices.keys where !present.contains(where: { $0.name == device }) {
        for system in systems { system.forget(device) }
        devices[device] = nil
        tell("MIDI: \(quoted(device)) went away")
      }
      for (system, device) in present {
        let isOpen = system.listen(to: device)
        guard devices.updateValue(isOpen, forKey: device) != isOpen else { continue }
        tell(isOpen ? "MIDI: listening to \(quoted(device))" : "MIDI: \(quoted(device)) cannot be opened")
      }
      if round == 0, devices.isEmpty {
        tell(
          "no MIDI device\(name.map { " for " + quoted($0) } ?? ""); waiting for one (see `phaseloop list midi`)"
        )
      }
      Host.sleep(seconds: Self.pause)
    }
  }

  private func tell(_ words: String) { news.withLock { $0.append(words) } }
}

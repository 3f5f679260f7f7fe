import PhaseloopBase
import PhaseloopPosix
import Synchronization

/// Listens to MIDI devices as they come and go. They are looked for on another thread, since a server can hang.
package final class MIDIInput: Sendable {
  private struct Inbox {
    var events: [InputEvent] = []
    var news: [String] = []
  }

  private static let mostWaiting: Int = 1024
  private static let pause: Seconds = 0.5

  private let inbox: Mutex<Inbox> = Mutex(Inbox())

  /// Whether its thread may be inside a library.
  package static var isListening: Bool { hasStarted.load(ordering: .relaxed) }
  private static let hasStarted: Atomic<Bool> = Atomic(false)

  package static var deviceNames: [String] {
    openSystems(beside: []) { _, _ in }.flatMap(\.deviceNames)
  }

  /// With `name`, only devices that have it in theirs. It listens for as long as the program runs.
  package init(name: String?) throws {
    Self.hasStarted.store(true, ordering: .relaxed)
    try startThread { [self] in watch(for: name) }
  }

  package func poll(_ handle: (InputEvent) -> Void, telling announce: (String) -> Void) {
    let waiting = inbox.withLock { (inbox: inout Inbox) in
      defer { inbox = Inbox() }
      return inbox
    }
    waiting.news.forEach(announce)
    waiting.events.forEach(handle)
  }

  private func watch(for name: String?) {
    var systems: [any MIDISystem] = []
    // Whether each could be opened.
    var devices: [String: Bool] = [:]
    for round in 0... {
      systems.removeAll { !$0.isAlive }
      systems += openSystems(beside: systems) { [self] (port: Int, message: SIMD3<UInt8>) in
        inbox.withLock { if $0.events.count < Self.mostWaiting { $0.events.append(.midi(port, message)) } }
      }
      let present = systems.flatMap { (system: any MIDISystem) in
        system.deviceNames.map { (system: system, name: $0) }
      }.filter { name.map($0.name.mentions) ?? true }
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

  private func tell(_ news: String) { inbox.withLock { $0.news.append(news) } }
}

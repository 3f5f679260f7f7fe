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
    MIDISystem.running.flatMap { MIDIPort(on: $0)?.deviceNames ?? [] }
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
    var systems: [MIDISystem] = []
    var lookouts: [(system: MIDISystem, port: MIDIPort)] = []
    var devices: [String: MIDIPort?] = [:]
    var portCount = 0
    func newPort(on system: MIDISystem) -> MIDIPort? {
      portCount += 1
      return MIDIPort(on: system) { [self, portCount] (message: SIMD3<UInt8>) in
        inbox.withLock {
          if $0.events.count < Self.mostWaiting { $0.events.append(.midi(portCount, message)) }
        }
      }
    }
    for round in 0... {
      if case let running = MIDISystem.running, running != systems {
        systems = running
        drop(Array(devices.keys), from: &devices)
        lookouts = []
        lookouts = systems.compactMap { (system: MIDISystem) in newPort(on: system).map { (system, $0) } }
        for lookout in lookouts { lookout.port.offerPort() }
      }
      let present = lookouts.flatMap { system, port in port.deviceNames.map { (system: system, name: $0) } }
        .filter { name.map($0.name.mentions) ?? true }
      drop(
        devices.keys.filter { (device: String) in !present.contains { $0.name == device } }, from: &devices)
      for (system, device) in present where !devices.keys.contains(device) {
        let port = newPort(on: system).flatMap { $0.listen(to: device) ? $0 : nil }
        devices[device] = .some(port)
        tell(
          port == nil ? "MIDI: \(quoted(device)) cannot be opened" : "MIDI: listening to \(quoted(device))")
      }
      if round == 0, devices.isEmpty {
        tell(
          "no MIDI device\(name.map { " for " + quoted($0) } ?? ""); waiting for one (see `phaseloop list midi`)"
        )
      }
      Host.sleep(seconds: Self.pause)
    }
  }

  private func drop(_ names: [String], from devices: inout [String: MIDIPort?]) {
    for name in names {
      devices.removeValue(forKey: name)
      tell("MIDI: \(quoted(name)) went away")
    }
  }

  private func tell(_ news: String) { inbox.withLock { $0.news.append(news) } }
}

import PhaseloopBase
import PhaseloopCMIDI
import PhaseloopPosix
import Synchronization

/// MIDI through JACK, or through PipeWire's stand-in for it.
final class JackMIDI: MIDISystem {
  /// What the server's threads use. They may not lock or allocate.
  private final class Shared: CallbackContext, Sendable {
    /// Clear of the numbers that ALSA's devices get.
    static let firstPort: Int = 1 << 30

    /// The addresses of our ports, and then zeros. A port is never given back, since a thread may be reading it.
    let ports: [AtomicWord] = (0..<256).map { _ in AtomicWord() }
    let isShutDown: Atomic<Bool> = Atomic(false)
    let queue: MIDIQueue

    init(queue: MIDIQueue) { self.queue = queue }

    func read(frames: UInt32) {
      for number in ports.indices {
        let address = ports[number].value.load(ordering: .acquiring)
        guard address != 0 else { return }
        guard let buffer = jack.jack_port_get_buffer(OpaquePointer(bitPattern: address), frames) else {
          continue
        }
        var event = jack_midi_event_t()
        for index in 0..<jack.jack_midi_get_event_count(buffer)
        where jack.jack_midi_event_get(&event, buffer, index) == 0 {
          queue.add(
            UnsafeBufferPointer(start: event.buffer, count: event.size), from: Self.firstPort + number)
        }
      }
    }
  }

  private static let portType: String = "8 bit raw midi"

  private let client: OpaquePointer
  private let shared: Shared
  private var portCount: Int = 0
  private var ports: [String: OpaquePointer] = [:]
  /// Those whose devices have gone.
  private var sparePorts: [OpaquePointer] = []

  static var isInstalled: Bool { jack.isLoaded }

  static var isRunning: Bool {
    let server = Host.variable("JACK_DEFAULT_SERVER") ?? "default"
    let pipeWire = (Host.variable("PIPEWIRE_RUNTIME_DIR") ?? Host.variable("XDG_RUNTIME_DIR")).map {
      Path.resolve(Host.variable("PIPEWIRE_REMOTE") ?? "pipewire-0", in: $0)
    }
    return [
      "/dev/shm/jack_\(server)_\(getuid())_0", "/dev/shm/jack-\(getuid())/\(server)/jack_0", pipeWire ?? "",
    ].contains(where: Path.exists)
  }

  init?(into queue: MIDIQueue) {
    guard jack.isLoaded else { return nil }
    jack.jack_set_error_function { _ in }
    jack.jack_set_info_function { _ in }
    guard let client = jack_join(jack, "phaseloop") else { return nil }
    (self.client, shared) = (client, Shared(queue: queue))
    let context = shared.asContext
    jack.jack_on_shutdown(client, { Shared.from($0)?.isShutDown.store(true, ordering: .relaxed) }, context)
    _ = jack.jack_set_process_callback(
      client,
      { (frames, context) in
        Shared.from(context)?.read(frames: frames)
        return 0
      }, context)
    _ = addPort(named: "in")
    _ = jack.jack_activate(client)
  }

  deinit { _ = withExtendedLifetime(shared) { jack.jack_client_close(client) } }

  var isAlive: Bool { !shared.isShutDown.load(ordering: .relaxed) }

  var deviceNames: [String] {
    guard let list = jack.jack_get_ports(client, nil, Self.portType, UInt(JackPortIsOutput.rawValue)) else {
      return []
    }
    defer { jack.jack_free(list) }
    return (0..<256).lazy.map { list[$0] }.prefix { $0 != nil }.compactMap { $0.map { String(cString: $0) } }
  }

  func listen(to device: String) -> Bool {
    guard let port = ports[device] ?? sparePorts.popLast() ?? addPort(named: "from device \(portCount)")
    else {
      return false
    }
    ports[device] = port
    // A device that has gone and come back has the same name, and no connection.
    return jack.jack_port_connected(port) > 0
      || jack.jack_connect(client, device, jack.jack_port_name(port)) == 0
  }

  func forget(_ device: String) {
    guard let port = ports.removeValue(forKey: device) else { return }
    _ = jack.jack_port_disconnect(client, port)
    sparePorts.append(port)
  }

  private func addPort(named name: String) -> OpaquePointer? {
    guard portCount < shared.ports.count,
      let port = jack.jack_port_register(client, name, Self.portType, UInt(JackPortIsInput.rawValue), 0)
    else { return nil }
    shared.ports[portCount].value.store(Int(bitPattern: port), ordering: .releasing)
    portCount += 1
    return port
  }
}

private let jack: Jack = loadJack()

import PhaseloopBase
import PhaseloopCJack
import PhaseloopPosix
import Synchronization

/// MIDI through JACK, or through PipeWire's stand-in for it.
final class JackMIDI: MIDISystem {
  /// What the server's threads use.
  private final class Shared: Sendable {
    /// The addresses of our ports, by the devices that they are for.
    let ports: Mutex<[String: Int]> = Mutex([:])
    let isShutDown: Atomic<Bool> = Atomic(false)
    let receive: Receiver

    init(receive: @escaping Receiver) { self.receive = receive }

    static func from(_ context: UnsafeMutableRawPointer?) -> Shared? {
      context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    func read(frames: UInt32) {
      ports.withLock { (ports: inout [String: Int]) in
        for address in ports.values {
          guard let buffer = jack_port_get_buffer(OpaquePointer(bitPattern: address), frames) else {
            continue
          }
          var event = jack_midi_event_t()
          for index in 0..<jack_midi_get_event_count(buffer)
          where jack_midi_event_get(&event, buffer, index) == 0 && (1...3).contains(event.size) {
            receive(
              address,
              SIMD3(
                event.buffer[0], event.size > 1 ? event.buffer[1] : 0, event.size > 2 ? event.buffer[2] : 0))
          }
        }
      }
    }
  }

  private static let portType: String = "8 bit raw midi"

  private let client: OpaquePointer
  private let shared: Shared
  private var portCount: Int = 0

  static var isRunning: Bool {
    let server = Host.variable("JACK_DEFAULT_SERVER") ?? "default"
    let pipeWire = (Host.variable("PIPEWIRE_RUNTIME_DIR") ?? Host.variable("XDG_RUNTIME_DIR")).map {
      Path.resolve(Host.variable("PIPEWIRE_REMOTE") ?? "pipewire-0", in: $0)
    }
    return [
      "/dev/shm/jack_\(server)_\(getuid())_0", "/dev/shm/jack-\(getuid())/\(server)/jack_0", pipeWire ?? "",
    ].contains(where: Path.exists)
  }

  init?(receive: @escaping Receiver) {
    jack_set_error_function { _ in }
    jack_set_info_function { _ in }
    guard let client = jack_join("phaseloop") else { return nil }
    (self.client, shared) = (client, Shared(receive: receive))
    let context = Unmanaged.passUnretained(shared).toOpaque()
    jack_on_shutdown(client, { Shared.from($0)?.isShutDown.store(true, ordering: .relaxed) }, context)
    jack_set_process_callback(
      client,
      { (frames, context) in
        Shared.from(context)?.read(frames: frames)
        return 0
      }, context)
    _ = addPort(named: "in", for: "")
    jack_activate(client)
  }

  deinit { _ = withExtendedLifetime(shared) { jack_client_close(client) } }

  var isAlive: Bool { !shared.isShutDown.load(ordering: .relaxed) }

  var deviceNames: [String] {
    guard let list = jack_get_ports(client, nil, Self.portType, UInt(JackPortIsOutput.rawValue)) else {
      return []
    }
    defer { jack_free(list) }
    let names = (0..<256).lazy.map { list[$0] }.prefix { $0 != nil }.compactMap {
      $0.map { String(cString: $0) }
    }
    // PipeWire mirrors ALSA's devices, whose notes would then come twice.
    return names.filter { !NativeMIDI.isRunning || !$0.hasPrefix("Midi-Bridge:") }
  }

  func listen(to device: String) -> Bool {
    let known = shared.ports.withLock { $0[device] }.flatMap(OpaquePointer.init(bitPattern:))
    guard let port = known ?? addPort(named: "from device \(portCount)", for: device) else { return false }
    // A device that has gone and come back has the same name, and no connection.
    return jack_port_connected(port) > 0 || jack_connect(client, device, jack_port_name(port)) == 0
  }

  func forget(_ device: String) {
    if let address = shared.ports.withLock({ $0.removeValue(forKey: device) }) {
      jack_port_unregister(client, OpaquePointer(bitPattern: address))
    }
  }

  private func addPort(named name: String, for device: String) -> OpaquePointer? {
    guard let port = jack_port_register(client, name, Self.portType, UInt(JackPortIsInput.rawValue), 0) else {
      return nil
    }
    let address = Int(bitPattern: port)
    shared.ports.withLock { $0[device] = address }
    portCount += 1
    return port
  }
}

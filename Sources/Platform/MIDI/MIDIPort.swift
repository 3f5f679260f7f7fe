import PhaseloopBase
import PhaseloopCRtMidi
import PhaseloopPosix
import Synchronization

/// A MIDI system that is running on this machine.
struct MIDISystem: Equatable {
  let api: RtMidiApi
  /// It changes when the system's server is restarted.
  let revision: FileRevision?

  /// Trying one that is not there would only print its complaints.
  static var running: [MIDISystem] {
    #if os(Linux)
      let server = Host.variable("JACK_DEFAULT_SERVER") ?? "default"
      let signs = [
        (RTMIDI_API_LINUX_ALSA, "/dev/snd/seq"),
        (RTMIDI_API_UNIX_JACK, "/dev/shm/jack_\(server)_\(getuid())_0"),
        (RTMIDI_API_UNIX_JACK, "/dev/shm/jack-\(getuid())/\(server)/jack_0"),
      ]
      return signs.compactMap { api, path in
        FileStatus(path).map { MIDISystem(api: api, revision: $0.revision) }
      }
    #else
      return [MIDISystem(api: RTMIDI_API_MACOSX_CORE, revision: nil)]
    #endif
  }
}

/// One client of a MIDI system. It lists the devices, and can listen to one.
final class MIDIPort {
  /// Called on the system's own thread.
  private final class Receiver: Sendable {
    let receive: @Sendable (SIMD3<UInt8>) -> Void
    init(_ receive: @escaping @Sendable (SIMD3<UInt8>) -> Void) { self.receive = receive }
  }

  private let client: RtMidiInPtr
  private let receiver: Receiver

  init?(on system: MIDISystem, receive: @escaping @Sendable (SIMD3<UInt8>) -> Void = { _ in }) {
    guard let client = rtmidi_in_create(system.api, "phaseloop", 1), client.pointee.ok else { return nil }
    self.client = client
    receiver = Receiver(receive)
    rtmidi_in_ignore_types(client, true, false, true)
    rtmidi_in_set_callback(
      client,
      { _, bytes, count, context in
        guard let context, let bytes, (1...3).contains(count) else { return }
        let message = SIMD3(bytes[0], count > 1 ? bytes[1] : 0, count > 2 ? bytes[2] : 0)
        Unmanaged<Receiver>.fromOpaque(context).takeUnretainedValue().receive(message)
      }, Unmanaged.passUnretained(receiver).toOpaque())
  }

  deinit { withExtendedLifetime(receiver) { rtmidi_in_free(client) } }

  var deviceNames: [String] {
    (0..<min(rtmidi_get_port_count(client), 256)).map { (index: UInt32) in
      var name = [CChar](repeating: 0, count: 512)
      var length = Int32(name.count)
      rtmidi_get_port_name(client, index, &name, &length)
      return String(decoding: name.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
  }

  /// Returns whether that worked.
  func listen(to device: String) -> Bool {
    guard let index = deviceNames.firstIndex(of: device) else { return false }
    rtmidi_open_port(client, UInt32(index), "from device")
    return client.pointee.ok
  }

  /// Makes a port that other programs can connect to.
  func offerPort() { rtmidi_open_virtual_port(client, "in") }
}

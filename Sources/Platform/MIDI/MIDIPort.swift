import PhaseloopBase
import PhaseloopCRtMidi

/// One client of RtMidi. It lists the devices, and can listen to one.
final class MIDIPort {
  /// Called on the system's own thread.
  private final class Receiver: Sendable {
    let receive: @Sendable (SIMD3<UInt8>) -> Void
    init(_ receive: @escaping @Sendable (SIMD3<UInt8>) -> Void) { self.receive = receive }
  }

  private let client: RtMidiInPtr
  private let receiver: Receiver

  init?(receive: @escaping @Sendable (SIMD3<UInt8>) -> Void) {
    #if os(Linux)
      let api = RTMIDI_API_LINUX_ALSA
    #else
      let api = RTMIDI_API_MACOSX_CORE
    #endif
    guard let client = rtmidi_in_create(api, "phaseloop", 1), client.pointee.ok else { return nil }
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
  func listen(to device: String, as name: String) -> Bool {
    guard let index = deviceNames.firstIndex(of: device) else { return false }
    rtmidi_open_port(client, UInt32(index), name)
    return client.pointee.ok
  }

  /// Makes a port that other programs can connect to.
  func offerPort() { rtmidi_open_virtual_port(client, "in") }
}

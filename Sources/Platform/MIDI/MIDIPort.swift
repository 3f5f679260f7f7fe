import PhaseloopCMIDI
import PhaseloopPosix

/// One client of RtMidi. It lists the devices, and can listen to one.
final class MIDIPort {
  /// Called on the system's own thread.
  private final class Receiver: CallbackContext, Sendable {
    let queue: MIDIQueue
    let number: Int
    init(_ queue: MIDIQueue, number: Int) { (self.queue, self.number) = (queue, number) }
  }

  private let client: RtMidiInPtr
  private let receiver: Receiver

  static var isInstalled: Bool { rtMidi.isLoaded }

  init?(number: Int, into queue: MIDIQueue) {
    #if os(Linux)
      let api = RTMIDI_API_LINUX_ALSA
    #else
      let api = RTMIDI_API_MACOSX_CORE
    #endif
    guard rtMidi.isLoaded, let client = rtMidi.rtmidi_in_create(api, "phaseloop", 1) else { return nil }
    guard client.pointee.ok else {
      rtMidi.rtmidi_in_free(client)
      return nil
    }
    self.client = client
    receiver = Receiver(queue, number: number)
    rtMidi.rtmidi_in_ignore_types(client, true, false, true)
    rtMidi.rtmidi_in_set_callback(
      client,
      { _, bytes, count, context in
        guard let receiver = Receiver.from(context) else { return }
        receiver.queue.add(UnsafeBufferPointer(start: bytes, count: count), from: receiver.number)
      }, receiver.asContext)
  }

  deinit { withExtendedLifetime(receiver) { rtMidi.rtmidi_in_free(client) } }

  var deviceNames: [String] {
    (0..<min(rtMidi.rtmidi_get_port_count(client), 256)).map { (index: UInt32) in
      var name = [CChar](repeating: 0, count: 512)
      var length = Int32(name.count)
      _ = rtMidi.rtmidi_get_port_name(client, index, &name, &length)
      return String(decoding: name.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
    }
  }

  /// Returns whether that worked.
  func listen(to device: String, as name: String) -> Bool {
    guard let index = deviceNames.firstIndex(of: device) else { return false }
    rtMidi.rtmidi_open_port(client, UInt32(index), name)
    return client.pointee.ok
  }

  /// Makes a port that other programs can connect to.
  func offerPort() { rtMidi.rtmidi_open_virtual_port(client, "in") }
}

private let rtMidi: RtMidi = loadRtMidi()

import PhaseloopBase
import PhaseloopCLo
import PhaseloopPosix

/// Receives OSC. liblo reads the messages; the socket is ours, because liblo's would listen on every address.
package final class OSCListener {
  /// The most messages, or bytes, that one poll reads. A flood is dropped by the system, at no cost to the picture.
  private static let mostMessages: Int = 512
  private static let mostBytes: Int = 1 << 17
  private static let bundleMark: [UInt8] = Array("#bundle\0".utf8)

  private let socket: DatagramSocket

  /// `place` is PORT or ADDRESS:PORT.
  package init(on place: String) throws {
    let colon = place.lastIndex(of: ":")
    let digits = place[(colon.map(place.index(after:)) ?? place.startIndex)...]
    guard let port = Int(digits), (1...65_535).contains(port), colon != place.startIndex else {
      throw Problem.badInput("\(quoted(place)) is not a port from 1 to 65535, or ADDRESS:PORT")
    }
    let address = colon.map { place[..<$0].filter { !"[]".contains($0) } } ?? "127.0.0.1"
    socket = try DatagramSocket(address: address, port: port)
  }

  package func poll(_ handle: (InputEvent) -> Void) {
    var messages = 0
    var bytes = 0
    while messages < Self.mostMessages, bytes < Self.mostBytes, let packet = socket.receive() {
      bytes += packet.count + 16
      for message in Self.messages(in: packet) {
        messages += 1
        handle(.osc(message))
      }
    }
  }

  /// Bundles are opened, and their times ignored. Nil stands for what is malformed.
  package static func messages(in packet: [UInt8]) -> [OSCMessage?] {
    var messages: [OSCMessage?] = []
    var waiting = [packet[...]]
    while messages.count < mostMessages, var part = waiting.popLast() {
      guard part.starts(with: bundleMark), part.count >= 16 else {
        messages.append(message(from: Array(part)))
        continue
      }
      part = part.dropFirst(16)
      var elements: [ArraySlice<UInt8>] = []
      while !part.isEmpty {
        let length = part.prefix(4).reduce(0) { $0 << 8 | Int($1) }
        guard 4 + length <= part.count else { return messages + [nil] }
        elements.append(part.dropFirst(4).prefix(length))
        part = part.dropFirst(4 + length)
      }
      waiting += elements.reversed()
    }
    return messages
  }

  private static func message(from packet: [UInt8]) -> OSCMessage? {
    // liblo 0.31 can look a little past a packet that is cut short.
    var bytes = packet + [0, 0, 0, 0, 0, 0, 0, 0]
    let address = String(decoding: packet.prefix { $0 != 0 }, as: UTF8.self)
    // The oldest senders leave out the list of types where it is empty.
    if address.hasPrefix("/"), packet.count == address.utf8.count / 4 * 4 + 4 { return OSCMessage(address) }
    guard address.hasPrefix("/"), let message = lo_message_deserialise(&bytes, packet.count, nil) else {
      return nil
    }
    defer { lo_message_free(message) }
    let values = lo_message_get_argv(message)
    let arguments = String(cString: lo_message_get_types(message)).utf8.prefix(3).enumerated().map {
      (index: Int, type: UInt8) -> OSCMessage.Argument in
      switch (Unicode.Scalar(type), values?[index].map(UnsafeRawPointer.init)) {
      case ("T", _): .number(1)
      case ("F", _): .number(0)
      case ("I", _), ("N", _): .impulse
      case ("c", let value?): .text(String(Unicode.Scalar(value.load(as: UInt8.self))))
      case ("i", let value?): .number(Double(value.loadUnaligned(as: Int32.self)))
      case ("h", let value?): .number(Double(value.loadUnaligned(as: Int64.self)))
      case ("f", let value?): .number(Double(value.loadUnaligned(as: Float.self)))
      case ("d", let value?): .number(value.loadUnaligned(as: Double.self))
      case ("s", let value?), ("S", let value?):
        .text(String(cString: value.assumingMemoryBound(to: CChar.self)))
      default: .other
      }
    }
    return OSCMessage(address, arguments)
  }
}

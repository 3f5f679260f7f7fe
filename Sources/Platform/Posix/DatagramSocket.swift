import PhaseloopBase

/// A UDP port that is read without waiting. What is not read in time, the system drops.
package final class DatagramSocket {
  private let file: File
  private var buffer: [UInt8] = Array(repeating: 0, count: 1 << 16)

  /// `address` is a name or a number, of IPv4 or IPv6.
  package init(address: String, port: Int) throws {
    let name = "\(address):\(port)"
    var hints = addrinfo()
    hints.ai_protocol = Int32(IPPROTO_UDP)
    var found: UnsafeMutablePointer<addrinfo>?
    let code = getaddrinfo(address == "localhost" ? "127.0.0.1" : address, String(port), &hints, &found)
    guard code == 0, let place = found?.pointee else {
      throw Problem.badInput("\(quoted(address)) is not an address: \(String(cString: gai_strerror(code)))")
    }
    defer { freeaddrinfo(found) }
    let descriptor = socket(place.ai_family, place.ai_socktype, place.ai_protocol)
    file = File(descriptor: descriptor, name: name)
    guard descriptor >= 0, bind(descriptor, place.ai_addr, place.ai_addrlen) == 0 else {
      throw Problem.failure("\(name) cannot be listened on: \(systemError())")
    }
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  }

  /// The next packet, if one is waiting.
  package func receive() -> [UInt8]? {
    let count = recv(file.descriptor, &buffer, buffer.count, Int32(MSG_DONTWAIT))
    return count < 0 ? nil : Array(buffer.prefix(count))
  }
}

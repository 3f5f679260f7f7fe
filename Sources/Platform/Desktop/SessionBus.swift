import PhaseloopCPango
import PhaseloopPosix

/// The desktop's message bus. Its calls wait, so it is for a background thread.
final class SessionBus {
  private static let patienceInMilliseconds: Int32 = 400

  let connection: OpaquePointer

  /// Nil if there is none. It never starts one, and never looks for one on the network.
  init?() {
    let usual = Host.variable("XDG_RUNTIME_DIR").map { "unix:path=\($0)/bus" }
    let flags =
      G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT.rawValue
      | G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION.rawValue
    guard
      let address = (Host.variable("DBUS_SESSION_BUS_ADDRESS") ?? usual)?.split(separator: ";").first(where: {
        $0.hasPrefix("unix:")
      }),
      let connection = g_dbus_connection_new_for_address_sync(
        String(address), GDBusConnectionFlags(rawValue: flags), nil, nil, nil)
    else { return nil }
    self.connection = connection
  }

  deinit {
    g_dbus_connection_close(connection, nil, nil, nil)
    g_object_unref(UnsafeMutableRawPointer(connection))
  }

  var isClosed: Bool { g_dbus_connection_is_closed(connection) != 0 }

  /// Asks the bus itself, unless another is named. Returns the first value of the answer; nil if there is none in time.
  func call(
    _ method: String, of name: String = "org.freedesktop.DBus", at path: String = "/org/freedesktop/DBus",
    interface: String = "org.freedesktop.DBus", arguments: [BusValue] = []
  ) -> BusValue? {
    let tuple = BusValue.tuple(arguments)
    defer { withExtendedLifetime(tuple) {} }
    let answer = g_dbus_connection_call_sync(
      connection, name, path, interface, method, tuple.variant, nil, G_DBUS_CALL_FLAGS_NO_AUTO_START,
      Self.patienceInMilliseconds, nil, nil)
    return BusValue(owning: answer)?.elements.first
  }
}

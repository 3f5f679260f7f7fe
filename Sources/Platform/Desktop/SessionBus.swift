import PhaseloopBase
import PhaseloopCPango
import PhaseloopPosix

/// A value from D-Bus.
final class BusValue {
  private let variant: OpaquePointer

  init?(owning variant: OpaquePointer?) {
    guard let variant else { return nil }
    self.variant = variant
  }

  deinit { g_variant_unref(variant) }

  private var type: String { String(cString: g_variant_get_type_string(variant)) }

  /// Of a list or a tuple.
  var elements: [BusValue] {
    guard g_variant_is_container(variant) != 0 else { return [] }
    return (0..<min(1024, g_variant_n_children(variant))).compactMap {
      BusValue(owning: g_variant_get_child_value(variant, $0))
    }
  }

  /// Of a text, or of a list of them. Anything else has none.
  var texts: [String] {
    type == "s"
      ? [String(cString: g_variant_get_string(variant, nil))] : type == "as" ? elements.flatMap(\.texts) : []
  }

  subscript(key: String) -> BusValue? {
    type == "a{sv}" ? BusValue(owning: g_variant_lookup_value(variant, key, nil)) : nil
  }
}

/// The desktop's message bus. Its calls wait, so it is for a background thread.
final class SessionBus {
  private static let patienceInMilliseconds: Int32 = 400

  private let connection: OpaquePointer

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

  /// The first value of the answer; nil if there is none in time.
  func call(_ name: String, at path: String, _ interface: String, _ method: String, argument: String? = nil)
    -> BusValue?
  {
    let arguments = argument.flatMap { g_variant_new_tuple([g_variant_new_string($0)], 1) }
    let answer = g_dbus_connection_call_sync(
      connection, name, path, interface, method, arguments, nil, G_DBUS_CALL_FLAGS_NO_AUTO_START,
      Self.patienceInMilliseconds, nil, nil)
    return BusValue(owning: answer)?.elements.first
  }
}

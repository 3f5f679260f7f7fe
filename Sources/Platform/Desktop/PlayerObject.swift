import PhaseloopBase
import PhaseloopCPango
import PhaseloopPosix
import Synchronization

/// What answers on the bus for a `PlayerService`.
final class PlayerObject: CallbackContext, Sendable {
  struct Shared {
    var state: PlayerService.State?
    var time: Seconds = 0
    var requests: [MusicRequest] = []
  }

  static let path: String = "/org/mpris/MediaPlayer2"
  static let player: String = MediaPlayers.prefix + ".Player"
  static let propertiesInterface: String = "org.freedesktop.DBus.Properties"
  /// With the types of their arguments.
  private static let methods: [String: [String: [String]]] = [
    MediaPlayers.prefix: ["Raise": [], "Quit": []],
    player: [
      "Play": [], "Pause": [], "PlayPause": [], "Stop": [], "Next": [], "Previous": [], "Seek": ["x"],
      "SetPosition": ["o", "x"], "OpenUri": ["s"],
    ],
  ]

  let shared: Mutex<Shared> = Mutex(Shared())
  let isStopped: Atomic<Bool> = Atomic(false)

  func serve() {
    let context = g_main_context_new()
    g_main_context_push_thread_default(context)
    defer {
      g_main_context_pop_thread_default(context)
      g_main_context_unref(context)
    }
    guard let bus = SessionBus(), let node = g_dbus_node_info_new_for_xml(introspection, nil) else { return }
    defer { g_dbus_node_info_unref(node) }
    // With no functions for properties, GLib hands those calls to this one too.
    var table = GDBusInterfaceVTable()
    table.method_call = { _, _, _, _, method, arguments, call, object in
      guard let method, let arguments = BusValue(owning: g_variant_ref(arguments)) else { return }
      PlayerObject.from(object)?.answer(String(cString: method), arguments.elements, call: call)
    }
    let registrations = Self.methods.keys.map {
      g_dbus_connection_register_object(
        bus.connection, Self.path, g_dbus_node_info_lookup_interface(node, $0), &table, asContext, nil, nil)
    }
    defer { for each in registrations { g_dbus_connection_unregister_object(bus.connection, each) } }
    _ = bus.call("RequestName", arguments: [.text(PlayerService.name), BusValue(g_variant_new_uint32(0))])

    var told: PlayerService.State?
    while !isStopped.load(ordering: .relaxed), !bus.isClosed {
      g_main_context_iteration(context, 0)
      if case let state = shared.withLock({ $0.state }), state != told {
        told = state
        let changed = properties(of: Self.player).filter { $0.key != "Position" }
        let news = BusValue.tuple([.text(Self.player), .table(changed), .texts([])])
        withExtendedLifetime(news) {
          _ = g_dbus_connection_emit_signal(
            bus.connection, nil, Self.path, Self.propertiesInterface, "PropertiesChanged", news.variant, nil)
        }
      }
      if g_main_context_pending(context) == 0 { Host.sleep(seconds: 0.03) }
    }
  }

  private func answer(_ method: String, _ arguments: [BusValue], call: OpaquePointer?) {
    func ask(_ request: MusicRequest) {
      shared.withLock { if $0.requests.count < 16 { $0.requests.append(request) } }
    }
    let names = arguments.flatMap(\.texts)
    var answer: [BusValue] = []
    switch method {
    case "GetAll": answer = [.table(properties(of: names.first ?? ""))]
    case "Get":
      let all = Self.methods.keys.compactMap { properties(of: $0)[names.last ?? ""] }
      answer = all.prefix(1).map(BusValue.boxed)
    case "Set": ask(.shuffle(arguments.last?.elements.first?.isTrue == true))
    case "Play": ask(.pause(false))
    case "Pause", "Stop": ask(.pause(true))
    case "PlayPause": ask(.togglePause)
    case "Next": ask(.next)
    case "Previous": ask(.previous)
    case "OpenUri":
      return g_dbus_method_invocation_return_dbus_error(
        call, "org.freedesktop.DBus.Error.NotSupported", "phaseloop opens no address from the bus")
    default: break
    }
    withExtendedLifetime(BusValue.tuple(answer)) { g_dbus_method_invocation_return_value(call, $0.variant) }
  }

  private func properties(of interface: String) -> [String: BusValue] {
    guard interface == Self.player else {
      return [
        "Identity": .text("phaseloop"), "DesktopEntry": .text("phaseloop"), "CanQuit": .flag(false),
        "CanRaise": .flag(false), "HasTrackList": .flag(false), "SupportedUriSchemes": .texts([]),
        "SupportedMimeTypes": .texts([]),
      ]
    }
    let (state, time) = shared.withLock { ($0.state ?? PlayerService.State(), $0.time) }
    var song: [String: BusValue] = [
      "mpris:trackid": BusValue(g_variant_new_object_path("/phaseloop/song\(state.number)")),
      "xesam:title": .text(state.song.title), "xesam:album": .text(state.song.album),
      "xesam:artist": .texts([state.song.artist].filter { !$0.isEmpty }),
    ]
    song["mpris:length"] = state.length.map(BusValue.microseconds)
    if !state.song.cover.isEmpty, let address = g_filename_to_uri(state.song.cover.systemName, nil, nil) {
      song["mpris:artUrl"] = .text(String(cString: address))
      g_free(address)
    }
    let one = BusValue(g_variant_new_double(1))
    return [
      "PlaybackStatus": .text(state.isPaused ? "Paused" : "Playing"), "Metadata": .table(song),
      "Position": .microseconds(time), "Shuffle": .flag(state.isShuffled), "Rate": one, "MinimumRate": one,
      "MaximumRate": one, "Volume": one, "CanGoNext": .flag(state.hasSeveralSongs),
      "CanGoPrevious": .flag(true),
      "CanPlay": .flag(true), "CanPause": .flag(true), "CanSeek": .flag(false), "CanControl": .flag(true),
    ]
  }

  private var introspection: String {
    let interfaces = Self.methods.map { (name: String, methods: [String: [String]]) in
      let calls = methods.map { "<method name='\($0)'>\($1.map { "<arg type='\($0)'/>" }.joined())</method>" }
      let values = properties(of: name).map {
        "<property name='\($0)' type='\($1.type)' access='\($0 == "Shuffle" ? "readwrite" : "read")'/>"
      }
      return "<interface name='\(name)'>\((calls + values).joined())</interface>"
    }
    return "<node>\(interfaces.joined())</node>"
  }
}

import PhaseloopBase

/// Stands at a kiosk's entrance, and drops what a guest may not do.
struct GuestFilter {
  /// The owner quits by holding the keys for it this long.
  private static let quitTicks: Int = Tick.count(in: 5)

  private let owners: Bindings
  private var quitKey: (name: String, ticks: Int)?

  init(owners: Bindings) { self.owners = owners }

  mutating func admits(_ event: InputEvent) -> Bool {
    switch event {
    case .quit, .toggleFullscreen, .dropped: return false
    case .key(let name, let isDown, let withControl):
      note(name, isDown: isDown, isQuit: owners.keys[withControl ? "ctrl+" + name : name] == .quit)
    case .padButton(_, let name, let isDown): note(name, isDown: isDown, isQuit: owners.pad[name] == .quit)
    case .focusLost, .padRemoved: quitKey = nil
    default: break
    }
    return true
  }

  /// Returns whether the owner has asked to quit.
  mutating func tick() -> Bool {
    quitKey?.ticks += 1
    return quitKey?.ticks == Self.quitTicks
  }

  private mutating func note(_ name: String, isDown: Bool, isQuit: Bool) {
    if isDown, isQuit { quitKey = (name, 0) }
    if !isDown, quitKey?.name == name { quitKey = nil }
  }
}

import PhaseloopBase

/// How live play is set up, by flags and the settings file.
package struct LiveOptions: Sendable {
  package var bindings: Bindings = Bindings()
  /// Without it, only what is asked for shows on screen.
  package var speaksUp: Bool = true
  /// What `--audio` says.
  package var soundSource: SoundChoice?
  /// Whether to offer to listen to the speakers.
  package var asksToListen: Bool = false
  /// Whether dropped music starts the demo, as it does when nothing else was asked for.
  package var dropStartsDemo: Bool = false
  package var favourites: [String] = []
  package var taste: Taste = Taste()
  package var musicFolder: String?
  /// For a kiosk. Guests get no control that quits or writes, see no errors or files of the owner's, and leave nothing
  /// behind.
  package var hasGuests: Bool = false
  package var startsInJam: Bool = false
  package var hasMIDI: Bool = false
  /// Whether `--overlay` gave the overlay.
  package var hasOverlay: Bool = false
  /// Nil for automatic gain.
  package var gain: Double?
  /// For mutations.
  package var seed: UInt64 = 1

  package init() {}
}

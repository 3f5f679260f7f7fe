import PhaseloopBase
import PhaseloopEngine

/// The part of the settings file that the window writes for itself.
package struct SoundSettings: Sendable {
  package static let section: String = "sound"
  package static let delays: ClosedRange<Int> = -250...1000

  /// What the demo listens to; nil until the user has said.
  package var source: SoundChoice?
  /// In milliseconds.
  package var delay: Int = 0
  package var showsLyrics: Bool = false

  package init(reading root: Field?) throws {
    guard let field = root?[Self.section] else { return }
    try field.allow(keys: ["listen", "delay", "lyrics"])
    showsLyrics =
      try field["lyrics"].map { try $0.choice(among: ["off", "on"], called: "choice") == 1 } ?? false
    source = try field["listen"].map { (field: Field) in
      let source = SoundChoice(try field.string().trimmed)
      if source.program?.isEmpty == false { return source }
      return try field.choice(among: ["none", "system", "app:NAME"], called: "source") == 1
        ? .system : .nothing
    }
    delay = try field["delay"]?.integer(in: Self.delays) ?? 0
  }
}

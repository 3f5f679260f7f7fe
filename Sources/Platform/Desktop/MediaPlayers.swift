import PhaseloopBase
import PhaseloopPosix

/// Asks the desktop's music players what they are playing, through MPRIS. It waits, so it is for a background thread.
package struct MediaPlayers {
  static let prefix: String = "org.mpris.MediaPlayer2"

  private let program: String?
  private var bus: SessionBus?
  /// It is followed for as long as it plays, and through a pause unless another plays.
  private var followed: String?

  /// With a `program`, other players are not asked.
  package init(only program: String?) { self.program = program }

  /// The song, and the local files that may hold its cover. Nil with no bus, player or title.
  package mutating func song() -> (song: NowPlaying, covers: [String])? {
    if bus?.isClosed != false { bus = SessionBus() }
    let names = bus?.call("ListNames")?.texts ?? []
    var found: (name: String, song: BusValue)?
    for name in names.filter(isAsked).sorted(by: { ($0 == followed ? "" : $0) < ($1 == followed ? "" : $1) })
    {
      let player = bus?.call(
        "GetAll", of: name, at: PlayerObject.path, interface: PlayerObject.propertiesInterface,
        arguments: [.text(PlayerObject.player)])
      guard let song = player?["Metadata"], song["xesam:title"]?.texts.first?.isEmpty == false else {
        continue
      }
      let status = player?["PlaybackStatus"]?.texts.first
      if status == "Playing" || (status == "Paused" && name == followed) { found = (name, song) }
      if status == "Playing" { break }
    }
    followed = found?.name
    guard let song = found?.song else { return nil }
    func text(_ key: String) -> String { song[key]?.texts.joined(separator: ", ") ?? "" }
    return (
      NowPlaying(title: text("xesam:title"), artist: text("xesam:artist"), album: text("xesam:album")),
      ["mpris:artUrl", "xesam:url"].compactMap { Path.readings(ofURL: text($0))?.first(where: Path.exists) }
    )
  }

  private func isAsked(_ name: String) -> Bool {
    guard name.hasPrefix(Self.prefix + "."), name != PlayerService.name else { return false }
    let player = name.dropFirst(Self.prefix.count + 1).prefix { $0 != "." }
    return program?.mentions(String(player)) ?? true
  }
}

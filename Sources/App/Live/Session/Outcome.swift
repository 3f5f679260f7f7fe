import PhaseloopBase

/// What comes of a session's work in the background.
enum Outcome: Sendable {
  case arrival(Arrival)
  /// For the screen and the terminal.
  case news(String)
  case request(WindowRequest)
  case unknownScene
  /// What a scene is about to draw. Holding them keeps them in memory.
  case pictures([PlacedImage])

  /// Nothing that goes wrong during play stops it.
  static func of(_ work: () throws -> [Outcome]) -> [Outcome] {
    do { return try work() } catch { return [.news("\(error)")] }
  }
}

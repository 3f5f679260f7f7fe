import PhaseloopBase
import PhaseloopEngine

/// Something that `LivePlayer` wants done, and cannot do itself because it takes a file or a device. What comes of
/// that work in the background is effects again.
package enum Effect: Sendable {
  /// These two are answered with an `Arrival`.
  case open(Cue)
  case list(Browser.Shelf)
  case keepFavourite(String, isOn: Bool)
  case complain(OSCComplaint, address: String?)
  case keepSetting(String, value: JSON, section: String)
  case saveScene
  case deleteTake(path: String)
  case toggleRecording
  case keepRecentPast
  case window(WindowRequest)

  case arrival(Arrival)
  /// For the screen and the terminal.
  case news(String)
  /// For the screen alone.
  case notice(String)
  /// What a scene is about to draw. Holding them keeps them in memory.
  case pictures([PlacedImage])

  /// Nothing that goes wrong during play stops it.
  static func of(_ work: () throws -> [Effect]) -> [Effect] {
    do { return try work() } catch { return [.news("\(error)")] }
  }
}

/// What only the program that has the window can do.
package enum WindowRequest: Equatable, Sendable {
  case quit
  case toggleFullscreen
  case savePicture
  case like
  case rumble(Rumble)
  case sound(SoundRequest)
  case renderLoop(take: String, video: String)
  /// For the terminal.
  case report(String)
}

package enum SoundRequest: Equatable, Sendable {
  case play(paths: [String])
  case listen(to: SoundChoice)
  case listPrograms
  case music(MusicRequest)
  case delay(milliseconds: Int)
  /// One block of a take's own sound.
  case speak([Sample])
}

/// Something that has been read from a file, for the next tick to take up.
package enum Arrival: Sendable {
  /// In place of all that was playing.
  case opened(Timeline)
  /// A scene to play while a playlist waits.
  case chosen(Timeline.Entry)
  case demo(Timeline)
  case shelf(Browser.Shelf, [Browser.Item])
  /// A look that has just been stored, and marked as a favourite.
  case liked(Timeline.Entry)
  // Something on show, or a file that it names, has been saved again.
  case editedScene(Timeline.Entry)
  case editedSet(Timeline)
  case editedOverlays([Timeline.Entry])
  /// The scene's file no longer opens, for this reason.
  case brokenEdit(String)
}

import PhaseloopBase
import PhaseloopEngine

/// Something that `LivePlayer` wants done, and cannot do itself because it takes a file or a device.
package enum Effect: Sendable {
  // Each of these is answered with an `Arrival`.
  case open(path: String)
  case openNeighbour(steps: Int)
  case openDemo
  /// From the browser or the favourites.
  case choose(name: String)
  case chooseListed(ListedScene)
  case openLastTake
  case listScenes

  case keepFavourites([String])
  case keepLearned(MIDIControl, target: String)
  case saveScene
  case toggleRecording
  case keepRecentPast

  case window(WindowRequest)
}

/// What only the program that has the window can do.
package enum WindowRequest: Equatable, Sendable {
  case quit
  case toggleFullscreen
  case savePicture
  case playSound(path: String)
  case listen(to: SoundChoice)
  /// One block of a take's own sound.
  case speak([Sample])
  case renderLoop(take: String)
  /// For the terminal.
  case report(String)
}

/// Something that has been read from a file, for the next tick to take up.
package enum Arrival: Sendable {
  case opened(Timeline)
  case neighbour(Timeline.Entry)
  case chosen(Timeline)
  case catalogue([Browser.Item])
  case demo(Timeline)
  /// The open playlist, or one of its files, has been saved again.
  case editedSet(Timeline)
  case editedOverlay(Timeline.Entry)
  /// The scene's file has been saved again.
  case edit(FileRevision, Result<Scene, Problem>)
}

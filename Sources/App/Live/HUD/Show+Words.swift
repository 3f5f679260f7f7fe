import PhaseloopEngine
import PhaseloopPosix

extension Show {
  /// For the screen, and for the names of saved files.
  package var title: String { history.entry.title(of: mixer.stage.scene) }

  /// Who sets the tempo and the place in the bar, in a word or two.
  package var beatSource: String {
    switch listener.metronome.source {
    case .taps: "taps"
    case .music: "music"
    case .midi: "MIDI"
    case .remote: "OSC"
    case .steady: programme.take?.hasBeat == true && !listener.isListening ? "take" : "steady"
    }
  }
}

extension Timeline.Entry {
  /// A take goes through many scenes.
  func title(of scene: Scene) -> String { scene.name ?? Path.stem(of: name) }
}

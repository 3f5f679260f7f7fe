import PhaseloopBase
import PhaseloopEngine
import Posix

// How another scene, or an edit of this one, comes on show.
extension LivePlayer {
  private static let sceneFade: Int = Tick.count(in: 0.6)
  private static let editFade: Int = Tick.count(in: 0.08)

  enum Change {
    /// The player asked for it.
    case choice
    /// A playlist or take has come to it.
    case cue(Stage, fade: Int)
    case edit
  }

  mutating func takeUp(_ arrival: Arrival) {
    switch arrival {
    case .opened(let timeline):
      let entry = timeline.entries[0]
      autopilot = timeline.length == nil ? nil : Autopilot(timeline)
      if autopilot != nil, !listener.isListening { commands.append(.sound(SoundFrame())) }
      changeScene(to: entry, autopilot == nil ? .choice : .cue(entry.stage, fade: Self.sceneFade))
      if let beat = entry.ownBeat, !listener.replaces(beat) { commands.append(beat) }
    case .neighbour(let entry):
      takeOver()
      changeScene(to: entry, .choice)
    case .demo(let timeline):
      autopilot = Autopilot(timeline)
      autopilot?.resume()
    // The scene has changed since its file was read.
    case .edit(let revision, _) where revision.path != history.file?.path: break
    case .edit(let revision, .success(let scene)):
      changeScene(to: Timeline.Entry(name: history.name, content: .scene(scene), file: revision), .edit)
    case .edit(let revision, .failure(let problem)):
      history.lastTried = revision
      display.error = problem.description
      effects.append(.window(.report(problem.description)))
    }
  }

  /// The one place where the scene changes. Everything that belongs to a scene moves here, at once.
  mutating func changeScene(to entry: Timeline.Entry, _ change: Change) {
    var leaving = mixer
    for command in commands { leaving.apply(command) }
    display.error = nil
    panel.cancelDrag()
    switch change {
    case .choice:
      var stage = entry.stage
      history.leave(leaving.stage)
      history.arrive(at: entry)
      history.restoreOffsets(on: &stage)
      mapper = InputMapper()
      display.say(stage.scene.name ?? Path.stem(of: entry.name))
      commands.append(.change(stage, fade: Self.sceneFade))
    case .cue(let stage, let fade):
      history.leave(leaving.stage)
      history.arrive(at: entry)
      mapper = InputMapper()
      panel.close()
      commands.append(.change(stage, fade: fade))
    case .edit:
      history.arrive(at: entry)
      mapper.follow(LayerMatch(from: leaving.stage.scene, to: entry.scene), on: leaving.stage)
      commands.append(.change(leaving.stage.reloaded(with: entry.scene), fade: Self.editFade))
    }
  }
}

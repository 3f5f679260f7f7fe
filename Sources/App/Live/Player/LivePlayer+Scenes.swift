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
    case .chosen(let timeline):
      takeUp(timeline.length == nil ? .neighbour(timeline.entries[0]) : .opened(timeline))
    case .catalogue(let items):
      open(.browser(Browser(items, favourites: favourites, showing: history.name, size: size)))
    case .neighbour(let entry):
      takeOver()
      changeScene(to: entry, .choice)
    case .demo(let timeline):
      autopilot = Autopilot(timeline)
      autopilot?.resume(at: timeline.entries[0].name == history.name ? .next : .entry(0))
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

  /// To an entry of the open playlist, or else to a favourite.
  mutating func jump(to index: Int) {
    guard let entries = autopilot?.timeline.entries, autopilot?.isSet == true else {
      guard index < favourites.count else {
        return display.say("there is no favourite \(index + 1); mark some in the browser")
      }
      return effects.append(.choose(name: favourites[index]))
    }
    guard index < entries.count else { return display.say("the playlist has no entry \(index + 1)") }
    if let entry = autopilot?.go(to: index) { arrivals.append(.neighbour(entry)) }
  }

  /// The one place where the scene changes. Everything that belongs to a scene moves here, at once.
  mutating func changeScene(to entry: Timeline.Entry, _ change: Change) {
    let leaving = upcoming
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

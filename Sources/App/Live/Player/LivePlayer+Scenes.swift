import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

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
      let entry = timeline.first
      if timeline.file != nil { setOverlay(timeline.overlay) }
      autopilot = timeline.length == nil ? nil : Autopilot(timeline)
      if autopilot != nil, !listener.isListening { commands.append(.sound(SoundFrame())) }
      changeScene(to: entry, autopilot == nil ? .choice : .cue(entry.stage, fade: Self.sceneFade))
      if let beat = entry.ownBeat, !listener.replaces(beat) { commands.append(beat) }
    case .editedSet(let timeline):
      guard autopilot?.timeline.file?.path == timeline.file?.path else { return }
      let wasOnShow = autopilot?.entry.name == history.name
      autopilot?.follow(timeline)
      setOverlay(timeline.overlay)
      display.error = nil
      guard wasOnShow, let entry = autopilot?.entry, entry.name == history.name, entry.take == nil,
        entry.scene.json.compact != upcoming.stage.scene.json.compact
      else { return }
      changeScene(to: entry, .edit)
    case .editedOverlay(let entry): setOverlay(entry, isFlags: true)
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
      var entry = Timeline.Entry(name: history.name, content: .scene(scene), file: revision)
      entry.overrides = history.overrides
      if entry.name == home.name { home = entry }
      changeScene(to: entry, .edit)
    case .edit(let revision, .failure(let problem)):
      history.lastTried = revision
      show(problem)
    }
  }

  package mutating func show(_ problem: Problem) {
    display.error = problem.description
    effects.append(.window(.report(problem.description)))
  }

  /// One that `--overlay` names stays, whatever playlist is opened.
  private mutating func setOverlay(_ entry: Timeline.Entry?, isFlags: Bool = false) {
    guard isFlags || !options.hasOverlay else { return }
    overlayName = entry?.name
    guard let scene = entry?.scene else { return commands.append(.overlay(nil)) }
    commands.append(.overlay(upcoming.overlay?.reloaded(with: scene) ?? Stage(scene)))
  }

  /// Within the playlist that the user opened, if there is one.
  mutating func stepScenes(by steps: Int) {
    guard let index = autopilot?.neighbour(by: steps), set != nil else {
      return effects.append(.openNeighbour(steps: steps))
    }
    jump(to: index)
  }

  mutating func choose(_ scene: ListedScene) {
    if let index = set.flatMap({ scene.position(among: $0.entries.map(\.name)) }) { return jump(to: index) }
    guard set != nil else { return effects.append(.chooseListed(scene)) }
    // A name may lead out of the playlist, but not in a kiosk.
    if case .name = scene, !options.isKiosk {
      effects.append(.chooseListed(scene))
    } else {
      complainOfUnknownScene()
    }
  }

  /// To an entry of the open playlist, or else to a favourite.
  mutating func jump(to index: Int) {
    guard let entries = set?.entries else {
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
    remote.knobs.letGo()
    switch change {
    case .choice:
      var stage = entry.stage
      history.leave(leaving.stage)
      history.arrive(at: entry)
      if options.isKiosk { history.forget() }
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

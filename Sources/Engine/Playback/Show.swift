import PhaseloopBase

/// The tick, the same for the window, an export and the library: commands and sound go in, and the mixer moves on.
package struct Show: Sendable {
  /// A change of scene, for whatever belongs to the scene to follow.
  package enum Change: Sendable {
    /// The player asked for it.
    case choice
    /// A playlist or take has come to it.
    case cue
    case edit(LayerMatch, from: Stage)
  }

  static let sceneFade: Int = Tick.count(in: 0.6)
  private static let editFade: Int = Tick.count(in: 0.08)

  package var mixer: SceneMixer
  package var programme: Programme
  package var listener: Listener
  package var overlays: Overlays
  package var history: SceneHistory
  /// For the next tick. The programme's come after these.
  package var commands: [Command] = []
  /// For the next tick too, but after the programme's, so that they win over a take's.
  package var overrulingCommands: [Command] = []
  /// All that the last tick gave to the mixer.
  package private(set) var lastCommands: [Command] = []
  private var changes: [Change] = []
  private var programmeCommands: [Command] = []
  /// Whether the sound on the stage may be a take's.
  private var hasTakeSound: Bool

  /// Without `repeats`, the last entry plays on.
  package init(_ timeline: Timeline, repeats: Bool = true, isListening: Bool = false, gain: Double? = nil) {
    mixer = timeline.start(hearing: isListening ? .beforeSound : nil)
    programme = Programme(timeline, repeats: repeats)
    listener = Listener(gain: gain, bpm: timeline.bpm)
    overlays = Overlays(timeline.overlays)
    history = SceneHistory(showing: timeline.first)
    hasTakeSound = programme.take != nil
    if isListening { listener.startAfresh() }
  }

  package var isOnAutopilot: Bool { programme.state == .playing }

  /// The mixer with the next tick's commands so far.
  package var upcoming: SceneMixer {
    var next = mixer
    for command in commands { next.apply(command) }
    return next
  }

  /// Those of a tick are forgotten as the next begins.
  package mutating func nextChange() -> Change? { changes.isEmpty ? nil : changes.removeFirst() }

  package mutating func nextDueCue() -> Cue? {
    let isFading =
      !mixer.outgoing.isEmpty || commands.contains { if case .change = $0 { true } else { false } }
    return programme.waiting.takeDue(
      on: mixer.stage.beatClock, isFading: isFading, hasPlaylist: programme.state != .empty)
  }

  // MARK: The tick

  /// `blocks` are what was heard since the last tick; nil when there is no source. A sound file has a `place`.
  /// It throws why an entry has to be skipped, but only once the tick is done.
  package mutating func tick(hearing blocks: [[Sample]]?, at place: SongPlace? = nil, homing: Homing? = nil)
    throws
  {
    let isCutting = programme.isCutting
    changes.removeAll()
    defer {
      listener.locate(at: place, under: programme.take)
      addProgrammeCommands(keepingStyle: isCutting || programme.take != nil)
      commands.append(contentsOf: overrulingCommands)
      overrulingCommands.removeAll(keepingCapacity: true)
      if overlays.isOperated, let changed = overlays.tick(upcoming.overlays) {
        commands.append(.overlays(changed))
      }
      listener.hear(blocks, into: &commands)
      // Past the end of a loop, the beat runs on by itself.
      if homing?.sound != 1 {
        listener.keepTime(
          of: mixer.stage.beatClock, underTake: programme.take?.hasBeat == true, into: &commands)
      }
      mixer.step(commands, homing: homing)
      swap(&commands, &lastCommands)
      commands.removeAll(keepingCapacity: true)
    }
    try programme.tick(after: mixer.stage, at: place, into: &programmeCommands)
  }

  private mutating func addProgrammeCommands(keepingStyle: Bool) {
    for command in programmeCommands where isOnAutopilot && !listener.replaces(command) {
      if case .change(let stage, let fade, let transition) = command, let entry = programme.entry {
        change(to: stage, of: entry, fade: fade, by: transition, keepingStyle: keepingStyle, .cue)
      } else {
        commands.append(command)
      }
    }
    programmeCommands.removeAll(keepingCapacity: true)
    // A take that no longer plays must not leave its last sound ringing.
    if hasTakeSound, programme.take == nil, !listener.isListening,
      upcoming.stage.dialled.sound != listener.silence
    {
      commands.append(.sound(listener.silence))
    }
    hasTakeSound = programme.take != nil
  }

  // MARK: Other scenes

  /// A scene, take or playlist in place of all that was playing.
  package mutating func open(_ timeline: Timeline) {
    programme.load(timeline)
    guard let entry = programme.entry else { return go(to: timeline.first) }
    if !listener.isListening { commands.append(.sound(listener.silence)) }
    change(to: entry.stage, of: entry, fade: Self.sceneFade, keepingStyle: entry.take != nil, .cue)
    if let beat = entry.take?.openingBeat, !listener.replaces(beat) { commands.append(beat) }
  }

  /// A scene that the player has chosen. A playlist waits meanwhile.
  package mutating func go(to entry: Timeline.Entry) {
    programme.pause()
    change(to: entry.stage, of: entry, fade: Self.sceneFade, .choice)
  }

  package mutating func start(demo: Timeline) {
    programme.load(demo)
    programme.resume(with: demo.isDirected || demo.entries[0].name == history.name ? .next : .entry(0))
    // A jam's cut has asked for the demo, and starts it on the beat.
    if programme.waiting.has(.onBeat) { programme.pause() }
  }

  /// Undoes what passers-by have done. A playlist comes back by itself.
  package mutating func reset() {
    if [.taps, .remote].contains(listener.metronome.source) { listener.metronome.handBack() }
    if mixer.blackout.isOn { commands.append(.blackout(false)) }
    let home = history.home
    guard programme.state == .empty, history.name != home.name || mixer.stage.dialling.isPlayed else {
      return
    }
    change(to: home.stage, of: home, fade: Tick.rate, .cue)
  }

  package mutating func setOverlays(_ entries: [Timeline.Entry]) {
    commands.append(.overlays(overlays.replace(with: entries, after: upcoming.overlays)))
  }

  // MARK: Edits

  package mutating func edit(_ entry: Timeline.Entry) {
    let stage = upcoming.stage
    if entry.name == history.home.name { history.home = entry }
    let match = LayerMatch(from: stage.scene, to: entry.scene)
    change(to: stage.reloaded(with: entry.scene), of: entry, fade: Self.editFade, .edit(match, from: stage))
  }

  package mutating func edit(set timeline: Timeline) {
    let wasOnShow = programme.entry?.name == history.name
    programme.reload(timeline)
    guard wasOnShow, let entry = programme.entry, entry.name == history.name, entry.take == nil,
      entry.scene.json.compact != upcoming.stage.scene.json.compact
    else { return }
    edit(entry)
  }

  /// The one place where the scene changes. Unless it is `keepingStyle`, an operator's fade and transition win.
  private mutating func change(
    to stage: Stage, of entry: Timeline.Entry, fade: Int, by transition: Transition = .dissolve,
    keepingStyle: Bool = false, _ change: Change
  ) {
    var (stage, fade, transition) = (stage, fade, transition)
    if case .edit = change {
    } else {
      history.leave(upcoming.stage)
      if !keepingStyle { (fade, transition) = programme.restyled(fade: fade, by: transition) }
    }
    history.arrive(at: entry)
    if case .choice = change { history.restoreOffsets(on: &stage) }
    commands.append(.change(stage, fade: fade, by: transition))
    changes.append(change)
  }
}

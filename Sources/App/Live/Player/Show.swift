import PhaseloopBase
import PhaseloopEngine

/// What is playing: the mixer, the playlist or take that drives it, and the sound that it hears.
package struct Show {
  /// A change of scene, for whatever belongs to the scene to follow.
  enum Change {
    /// The player asked for it.
    case choice
    /// A playlist or take has come to it.
    case cue
    case edit(LayerMatch, from: Stage)
  }

  private static let sceneFade: Int = Tick.count(in: 0.6)
  private static let editFade: Int = Tick.count(in: 0.08)

  package private(set) var mixer: SceneMixer
  package private(set) var history: SceneHistory
  /// This tick's so far. Between ticks, what the last one gave to the mixer.
  package internal(set) var commands: [Command] = []
  package private(set) var overlay: Timeline.Entry?
  var listener: Listener
  var autopilot: Autopilot?
  var desk: Operator = Operator()
  /// The scene that it was opened with.
  private var home: Timeline.Entry
  /// One that `--overlay` names stays, whatever playlist is opened.
  private let keepsOverlay: Bool
  private var changes: [Change] = []
  private var timelineCommands: [Command] = []

  init(_ timeline: Timeline, options: LiveOptions) {
    mixer = timeline.start(hearing: options.soundSource != nil ? SoundFrame(listening: 1) : nil)
    history = SceneHistory(showing: timeline.first, keepsChanges: options.keepsChanges)
    home = timeline.first
    overlay = timeline.overlay
    keepsOverlay = options.hasOverlay
    autopilot = timeline.length == nil ? nil : Autopilot(timeline)
    listener = Listener(gain: options.gain, bpm: timeline.bpm)
    if options.soundSource != nil { listener.startAfresh() }
  }

  package var title: String { history.entry.title(of: mixer.stage.scene) }
  package var isOnAutopilot: Bool { autopilot?.state == .playing }
  var isPlayingTake: Bool { isOnAutopilot && autopilot?.player.take != nil }
  /// The playlist that the user opened.
  var set: Timeline? { autopilot?.isSet == true ? autopilot?.timeline : nil }

  /// Who sets the tempo and the place in the bar, in a word or two.
  package var beatSource: String {
    switch listener.metronome.source {
    case .taps: "taps"
    case .music: "music"
    case .midi: "MIDI"
    case .remote: "OSC"
    case .steady: autopilot?.setsBeat == true && !listener.isListening ? "take" : "steady"
    }
  }

  /// The mixer with this tick's commands so far.
  var upcoming: SceneMixer {
    var next = mixer
    for command in commands { next.apply(command) }
    return next
  }

  mutating func nextChange() -> Change? { changes.isEmpty ? nil : changes.removeFirst() }

  // MARK: The tick

  /// Adds the playlist's or take's commands, or a jam's `cut` to a scene of that mood. It throws why an entry has to be skipped.
  mutating func followAutopilot(at place: SongPlace?, cut: Timeline.Entry.Mood?) throws {
    if let cut { autopilot?.resume(at: .cut(cut)) }
    defer { silenceTake() }
    timelineCommands.removeAll(keepingCapacity: true)
    defer {
      listener.follow(place, under: isOnAutopilot ? autopilot?.player.take : nil)
      takeUpTimelineCommands(keepingStyle: cut != nil || isPlayingTake)
    }
    try autopilot?.tick(after: mixer.stage, at: place, into: &timelineCommands)
  }

  /// `blocks` are what was heard since the last tick; nil when there is no source.
  mutating func step(hearing blocks: [[Sample]]?) {
    if desk.hasLayers, let overlay = upcoming.overlay, let changed = desk.tick(overlay: overlay) {
      commands.append(.overlay(changed))
    }
    listener.step(&mixer, with: &commands, hearing: blocks, underTake: autopilot?.setsBeat == true)
  }

  private mutating func takeUpTimelineCommands(keepingStyle: Bool) {
    guard !timelineCommands.isEmpty, let entry = autopilot?.entry, isOnAutopilot else { return }
    for command in timelineCommands where !listener.replaces(command) {
      if case .change(let stage, let fade, let transition) = command {
        change(to: stage, of: entry, fade: fade, by: transition, keepingStyle: keepingStyle, .cue)
      } else {
        commands.append(command)
      }
    }
  }

  /// A take that no longer plays must not leave its last sound ringing.
  private mutating func silenceTake() {
    if !isOnAutopilot, !listener.isListening, mixer.stage.dialled.sound != SoundFrame() {
      commands.append(.sound(SoundFrame()))
    }
  }

  // MARK: Other scenes

  /// A scene, take or playlist in place of all that was playing.
  mutating func open(_ timeline: Timeline) {
    let entry = timeline.first
    if timeline.file != nil, !keepsOverlay { setOverlay(timeline.overlay) }
    autopilot = timeline.length == nil ? nil : Autopilot(timeline)
    guard autopilot != nil else { return go(to: entry) }
    if !listener.isListening { commands.append(.sound(SoundFrame())) }
    change(to: entry.stage, of: entry, fade: Self.sceneFade, keepingStyle: isPlayingTake, .cue)
    if let beat = entry.ownBeat, !listener.replaces(beat) { commands.append(beat) }
  }

  /// A scene that the player has chosen. A playlist waits meanwhile.
  mutating func go(to entry: Timeline.Entry) {
    autopilot?.pause()
    change(to: entry.stage, of: entry, fade: Self.sceneFade, .choice)
  }

  mutating func start(demo: Timeline) {
    autopilot = Autopilot(demo)
    autopilot?.resume(at: demo.isDirected || demo.entries[0].name == history.name ? .next : .entry(0))
  }

  /// Undoes what passers-by have done. A playlist comes back by itself.
  mutating func reset() {
    if [.taps, .remote].contains(listener.metronome.source) { listener.metronome.handBack() }
    if mixer.blackout.isOn { commands.append(.blackout(false)) }
    guard autopilot == nil, history.name != home.name || mixer.stage.dialling.isPlayed else { return }
    change(to: home.stage, of: home, fade: Tick.rate, .cue)
  }

  /// Returns false for a layer that the overlay cannot do that with.
  mutating func follow(_ order: Operator.Order) -> Bool {
    let scene = mixer.overlay?.scene
    switch order {
    case .hold(let isOn):
      autopilot?.isHeld = isOn
      if !isOn, !isOnAutopilot { autopilot?.resume() }
    case .fade(let seconds): desk.fade = seconds
    case .transition(let transition): desk.transition = transition
    case .cue(let cued): desk.cueOnNextBar(cued, on: mixer.stage)
    case .black(let isOn): if isOn != upcoming.blackout.isOn { commands.append(.blackout(isOn)) }
    case .overlayAlpha(let name, let level, let seconds):
      guard let layer = try? scene?.layerIndex(name) else { return false }
      desk.fade(layer: layer, to: level, over: seconds)
    case .overlayText(let name, let text):
      guard let layer = try? scene?.layerIndex(name), scene?.layers[layer].shape.isText == true else {
        return false
      }
      desk.reword(layer: layer, to: text)
    }
    return true
  }

  // MARK: Edits

  mutating func edit(_ entry: Timeline.Entry) {
    let stage = upcoming.stage
    if entry.name == home.name { home = entry }
    let match = LayerMatch(from: stage.scene, to: entry.scene)
    change(to: stage.reloaded(with: entry.scene), of: entry, fade: Self.editFade, .edit(match, from: stage))
  }

  mutating func edit(set timeline: Timeline) {
    let wasOnShow = autopilot?.entry.name == history.name
    autopilot?.follow(timeline)
    if !keepsOverlay { setOverlay(timeline.overlay) }
    guard wasOnShow, let entry = autopilot?.entry, entry.name == history.name, entry.take == nil,
      entry.scene.json.compact != upcoming.stage.scene.json.compact
    else { return }
    edit(entry)
  }

  mutating func setOverlay(_ entry: Timeline.Entry?) {
    if entry?.name != overlay?.name { desk.forgetLayers() }
    overlay = entry
    commands.append(.overlay(entry.map { upcoming.overlay?.reloaded(with: $0.scene) ?? $0.stage }))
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
      if !keepingStyle {
        (fade, transition) = desk.restyled(fade: fade, by: transition, otherwise: Self.sceneFade)
      }
    }
    history.arrive(at: entry)
    if case .choice = change { history.restoreOffsets(on: &stage) }
    commands.append(.change(stage, fade: fade, by: transition))
    changes.append(change)
  }
}

import Controls
import Drawing
import GameLoop
import HUD
import Posix
import Scene
import Show
import Sound

/// The show in the window. Each tick gathers commands from the player, the demo, the sound and the scene's
/// file, records them, and then simulates them.
final class LivePlayer: FrameSource {
  /// With no control touched for this long, the demo takes back over.
  private static let patience: Seconds = 30

  let stampGrid: StampGrid = StampGrid()
  let workshop: Workshop
  let recorder: Recorder = Recorder()
  private(set) var mixer: SceneMixer
  private(set) var ticks: Int = 0
  var size: PixelSize = PixelSize(width: 1280, height: 720)
  var devices: Devices
  var mapper: InputMapper = InputMapper(seed: .random(in: 0...(.max)))
  var panel: Panel = Panel()
  var display: Display
  var history: SceneHistory
  var wantsToQuit: Bool = false
  /// Controls that the window must carry out.
  var windowRequests: [Control] = []
  /// The commands for the coming tick.
  var commands: [Command] = []
  /// Where along its slider the mouse holds the panel's row.
  var drag: Double?
  /// The playlist or take that plays when nobody does, and whether it is playing.
  var timelinePlayer: TimelinePlayer?
  var isDirected: Bool = false
  private var idleTicks: Int = 0
  private var painter: MixTracer
  private var audio: AudioInput
  private var takeSpeaker: Speaker?

  init(
    _ timeline: Timeline, sound: (any AudioSource)?, workshop: Workshop, bindings: Bindings, speaksUp: Bool
  ) {
    self.workshop = workshop
    audio = AudioInput(sound, gain: workshop.gain)
    mixer = timeline.entries[0].start
    if audio.isListening {
      mixer.apply(.sound(SoundFrame(listening: 1)))
      mixer.stage.settle()
    }
    devices = Devices(bindings: bindings)
    display = Display(
      artwork: workshop.artwork, help: HelpPage(bindings: bindings, padLabels: padLabels(for: .xbox)),
      speaksUp: speaksUp)
    history = SceneHistory(showing: timeline.entries[0])
    painter = MixTracer(artwork: workshop.artwork)
    if timeline.length != nil {
      timelinePlayer = TimelinePlayer(timeline, repeats: true)
      isDirected = true
    }
  }

  var title: String { mixer.stage.scene.name ?? Path.stem(of: history.name) }

  private(set) var trailReach: Seconds = 0

  func paint(at position: Double, into list: inout DrawList) {
    let moment = Moment(position: position)
    advance(to: moment.tick)
    painter.paint(&mixer, at: moment.fraction, into: &list)
    trailReach = Seconds(list.trails)
  }

  func drawDisplay(over list: inout DrawList) {
    let subject = Display.Subject(
      stage: mixer.stage, title: panel.isOpen ? title : "", mapper: mapper, panel: panel,
      recorded: recorder.recorded)
    display.draw(subject, over: &list)
  }

  func advance(to target: Int) {
    while ticks < target {
      ticks += 1
      followControls()
      followDirector()
      followSound()
      if ticks % (Tick.rate / 20) == 0 { followFiles() }
      attempt { try recorder.add(commands, to: mixer) }
      for command in commands { mixer.apply(command) }
      commands.removeAll(keepingCapacity: true)
      mixer.tick()
      display.tick(touched: mapper.touched)
    }
  }

  func play(dropped file: FileSource) {
    audio.play(dropped: file)
    takeSpeaker = nil
  }

  /// Says something on screen and in the terminal.
  func announce(_ message: String) {
    display.say(message)
    report(message)
  }

  /// Nothing that goes wrong during play stops the show.
  func attempt(_ work: () throws -> Void) {
    do { try work() } catch { announce("\(error)") }
  }

  /// The player takes over from exactly what is on screen.
  func takeOver() {
    idleTicks = 0
    guard isDirected else { return }
    isDirected = false
    mapper.takeOver(mixer.stage)
    if !audio.isListening, mixer.stage.dialled.sound != SoundFrame() {
      commands.append(.sound(SoundFrame()))
    }
  }

  /// Fades to the director's next entry.
  func handBack() {
    timelinePlayer?.skip(into: &commands)
    isDirected = timelinePlayer != nil
  }

  private func followControls() {
    let intent: Intent = devices.tick(isPanelOpen: panel.isOpen)
    if intent.isMoving || drag != nil { takeOver() }
    // What is already waiting changes the scene, so the controls would act on one that is leaving.
    let isChanging: Bool = !commands.isEmpty
    if !isChanging {
      panel.tick(arrows: intent.arrows, mapper: &mapper, on: mixer.stage)
      if let drag { panel.drag(to: drag, mapper: &mapper, on: mixer.stage) }
      if !isDirected { mapper.tick(intent, on: mixer.stage, into: &commands) }
    }
    for control in intent.taps { attempt { try tap(control) } }
    for control in intent.holds { attempt { try hold(control) } }
  }

  private func followDirector() {
    idleTicks += 1
    let first: Int = commands.count
    if !isDirected, timelinePlayer != nil, idleTicks >= Tick.count(in: Self.patience) { handBack() }
    guard isDirected else { return }
    do {
      try timelinePlayer?.nextCommands(into: &commands)
    } catch {
      announce("skipping \(error)")
      timelinePlayer?.skip(into: &commands)
    }
    for command in commands {
      guard case .change = command, let entry = timelinePlayer?.entry else { continue }
      history.show(entry)
      mapper.forgetScene()
      display.error = nil
      panel.isOpen = false
    }
    for case .sound(let frame) in commands[first...] where !audio.isListening && !frame.samples.isEmpty {
      if takeSpeaker == nil { takeSpeaker = Speaker() }
      takeSpeaker?.playSteadily(frame.samples)
    }
  }

  private func followSound() {
    // What is heard replaces the sound of a take.
    if audio.isListening { commands.removeAll { if case .sound = $0 { true } else { false } } }
    if let frame = audio.nextFrame(telling: announce) { commands.append(.sound(frame)) }
  }

  private func followFiles() {
    recorder.checkLoops(telling: announce)
    guard !commands.contains(where: { if case .change = $0 { true } else { false } }),
      let path = history.changedFile()
    else { return }
    do {
      let entry: Timeline.Entry = try workshop.library.open(path).entries[0]
      guard case .scene(let scene) = entry.content, entry.ticks == nil else { return }
      history.show(entry)
      var edited: SceneMixer = mixer
      for command in commands { edited.apply(command) }
      commands.append(.change(edited.stage.reloaded(with: scene), fade: Tick.count(in: 0.08)))
      if scene.layers.count != mixer.stage.scene.layers.count { mapper.forgetScene() }
      display.error = nil
    } catch {
      display.error = "\(error)"
      report("\(error)")
    }
  }
}

import Controls
import Diagnostics
import GameLoop
import HUD
import JSON
import Numerics
import Posix
import Scene
import Show

// What the buttons, the mouse and dropped files do.
extension LivePlayer {
  private static let sceneFade: Seconds = 0.6

  func tap(_ control: Control) throws {
    // These leave the demo playing, so that it can be recorded, saved or filled to the screen.
    switch control {
    case .help: return display.isHelpOpen.toggle()
    case .fullscreen, .picture: return windowRequests.append(control)
    case .record: return try toggleRecording()
    case .save: return announce("saved \(try saveNewScene())")
    case .demo: return try toggleDemo()
    case .close where display.isHelpOpen:
      display.isHelpOpen = false
      return
    case .close where panel.isOpen:
      panel.isOpen = false
      return
    case .close, .quit:
      wantsToQuit = true
      return
    default: takeOver()
    }
    switch control {
    case .previousLayer, .nextLayer:
      mapper.chooseLayer(by: control == .nextLayer ? 1 : -1, in: mixer.stage.scene)
      display.say(mapper.selection.map { "layer: " + mixer.stage.scene.title(ofLayer: $0) } ?? "all layers")
    case .previousScene, .nextScene: stepScene(by: control == .nextScene ? 1 : -1)
    case .mutate:
      mapper.mutate(mixer.stage)
      display.say("mutate")
    case .undo: display.say(mapper.undo(mixer.stage) ? "undo" : "nothing to undo")
    case .palette: display.say("palette: " + mapper.nextPalette(mixer.stage))
    case .panel:
      panel.isOpen = !panel.isOpen
      display.isHelpOpen = false
      display.dismissNotice()
    default: break
    }
  }

  func hold(_ control: Control) throws {
    switch control {
    case .undo:
      takeOver()
      mapper.reset(mixer.stage)
      display.say("back to the scene's own values")
    case .record:
      announce("kept \(try recorder.keepRecentPast(title: title, size: size)); rendering its loop")
    case .help where display.isHelpOpen: wantsToQuit = true
    case .help: display.isHelpOpen = true
    default: break
    }
  }

  /// `isDown` is nil when the mouse only moved.
  func point(at pixel: SIMD2<Double>, isDown: Bool?) {
    guard panel.isOpen, isDown != false else {
      drag = nil
      return
    }
    let (row, share) = display.panelView.locate(pixel)
    if isDown == true, let row {
      takeOver()
      panel.row = row
      if row == 0 {
        mapper.chooseLayer(by: share < 0.5 ? -1 : 1, in: mixer.stage.scene)
      } else if (-0.08...1.08).contains(share) {
        drag = share
      }
    }
    if drag != nil { drag = share.clamped(to: 0...1) }
  }

  func scroll(by steps: Int) {
    guard panel.isOpen, drag == nil else { return }
    panel.row = (panel.row - steps).clamped(
      to: 0...Panel.keys(in: mixer.stage.scene, mapper: mapper).count)
  }

  func openDropped(_ path: String) {
    attempt {
      guard ["json", "take"].contains(Path.suffix(of: path)) else {
        play(dropped: try FileSource(path: path))
        return display.say("playing \(Path.name(of: path))")
      }
      let timeline: Timeline = try workshop.library.open(path)
      (timelinePlayer, isDirected) =
        timeline.length == nil ? (nil, false) : (TimelinePlayer(timeline, repeats: true), true)
      if isDirected { history.forgetOffsets() }
      change(to: timeline.entries[0])
    }
  }

  /// A saved scene that no longer opens is passed over.
  private func stepScene(by step: Int) {
    for name in history.others(inDirection: step) {
      do {
        return change(to: try workshop.library.open(name).entries[0])
      } catch {
        report("warning: skipping \(error)")
      }
    }
  }

  private func change(to entry: Timeline.Entry) {
    history.keepOffsets(of: mixer.stage)
    history.show(entry)
    let stage: Stage = history.withKeptOffsets(entry.start.stage)
    commands.append(.change(stage, fade: Tick.count(in: Self.sceneFade)))
    mapper.forgetScene()
    display.error = nil
    display.say(stage.scene.name ?? Path.stem(of: entry.name))
  }

  private func toggleDemo() throws {
    if isDirected {
      takeOver()
      timelinePlayer = nil
      return display.say("demo stopped")
    }
    if timelinePlayer == nil {
      timelinePlayer = TimelinePlayer(try workshop.library.open(Library.demoName), repeats: true)
    }
    handBack()
    display.say("demo")
  }

  private func toggleRecording() throws {
    if let path = try recorder.stop() { return announce("saved \(path)") }
    try recorder.start(
      path: try UserFolder.takes.newPath(title: title, suffix: "take"), from: mixer, overwrite: false)
  }

  /// Returns its path.
  func saveNewScene() throws -> String {
    let path: String = try UserFolder.scenes.newPath(title: title, suffix: "json")
    try PendingFile.write(Array(mixer.stage.dialledScene.json.pretty.utf8), to: path, overwrite: false)
    return path
  }
}

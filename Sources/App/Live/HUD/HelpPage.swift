import PhaseloopBase
import PhaseloopEngine

/// A picture of the pad, labelled with what each part does in this scene.
struct HelpPage {
  /// One line of the page: some inputs of the pad, and the part of the picture that they are on.
  private struct Callout {
    let inputs: [String]
    let part: String
    /// The end of its line, from the pad's middle. Its text runs away from the middle.
    let end: SIMD2<Double>

    init(_ inputs: String..., on part: String? = nil, at end: SIMD2<Double>) {
      self.inputs = inputs
      self.part = part ?? inputs[0]
      self.end = end
    }
  }

  static let size: SIMD2<Double> = [1840, 1020]
  private static let padCentre: SIMD2<Double> = [920, 530]
  private static let callouts: [Callout] = [
    Callout("back", at: [-52, -400]), Callout("start", at: [52, -400]),
    Callout("lefttrigger", at: [-420, -322]), Callout("leftshoulder", at: [-420, -240]),
    Callout("lefty", on: "leftstick", at: [-420, -130]), Callout("leftx", on: "leftstick", at: [-420, -48]),
    Callout("leftstick", at: [-420, 34]),
    Callout("dpdown", "dpup", on: "dpup", at: [-420, 198]),
    Callout("dpleft", "dpright", on: "dpup", at: [-420, 280]),
    Callout("righttrigger", at: [420, -350]), Callout("rightshoulder", at: [420, -270]),
    Callout("y", at: [420, -180]), Callout("b", at: [420, -100]), Callout("a", at: [420, -20]),
    Callout("x", at: [420, 60]),
    Callout("righty", on: "rightstick", at: [420, 150]), Callout("rightx", on: "rightstick", at: [420, 230]),
    Callout("rightstick", at: [420, 310]),
  ]
  private static let holds: [Control: String] = [
    .undo: "reset", .tap: "follow the music", .gesture: "clear", .panel: "browse scenes",
    .record: "keep loop", .help: "quit (with the help closed: home)",
  ]

  let labels: ControlLabels
  let player: LivePlayer

  func draw(isWhole: Bool, with sketch: inout Sketch) {
    guard isWhole else { return drawEssentials(with: &sketch) }
    labels.isOnPad ? drawPad(with: &sketch) : drawKeys(with: &sketch)
    labels.drawLegend([(.back, "back")], x: 56, y: Self.size.y - 58, with: &sketch)
  }

  private func drawPad(with sketch: inout Sketch) {
    sketch.beginPage(size: Self.size)
    sketch.text(player.show.title, x: 56, y: 76, size: 46, room: 520)
    let jam = labels.wayToJam ?? ""
    sketch.text(
      "\(jam): \(player.jammer.isOn ? "leave the jam" : "jam")", x: Self.size.x - 56, y: 76, size: 34,
      color: Sketch.accent, anchor: 1)
    PadPicture.drawBody(around: Self.padCentre, with: &sketch)
    for callout in Self.callouts { draw(callout, with: &sketch) }
    PadPicture.drawParts(
      around: Self.padCentre,
      labels: Dictionary(uniqueKeysWithValues: labels.pad.map { (input(at: $0), $1) }), with: &sketch)
  }

  private func draw(_ callout: Callout, with sketch: inout Sketch) {
    let inputs = callout.inputs.map(input)
    let controls = inputs.compactMap {
      player.jammer.isOn ? labels.bindings.pad[$0]?.inJam : labels.bindings.pad[$0]
    }
    guard let control = controls.first, control != .none else { return }
    let end = Self.padCentre + callout.end
    let side: Double = callout.end.x < 0 ? -1 : 1
    let place = Self.padCentre + (PadPicture.places[callout.part] ?? .zero)
    let knee = abs(callout.end.x) < 100 ? end : end - SIMD2(side * 50, 0)
    let isAxis = control.stickAxis != nil
    let color = Color(hex: isAxis ? 0x5CD0FF : 0x59627A)
    // The way from X leads under A, so it goes round.
    let bend = callout.part == "x" ? SIMD2(place.x + 24, end.y - 22) : place
    sketch.line(from: place, to: bend, width: 2, color: color)
    sketch.line(from: bend, to: knee, width: 2, color: color)
    sketch.line(from: knee, to: end, width: 2, color: color)

    let anchor: Double = side < 0 ? 1 : 0
    var x = end.x + side * 18
    sketch.text(
      controls == [.undo, .palette] ? "Colours" : meaning(of: control), x: x, y: end.y - 16, size: 32,
      color: isAxis ? Sketch.accent : .white, anchor: anchor)
    let buttons = inputs.compactMap { labels.pad[$0] }.joined(separator: " ")
    let y = end.y + 21
    if !buttons.isEmpty {
      let cap = callout.inputs[0].hasSuffix("stick") ? "click" : buttons
      x += side * sketch.cap(cap, x: x, y: y, anchor: anchor, isButton: true, size: 23)
    }
    guard controls.count == 1, let hold = Self.holds[control],
      control != .help || labels.bindings.offered.contains(.menu)
    else {
      return
    }
    sketch.text("hold: " + hold, x: x + side * 4, y: y, size: 29, color: Sketch.pale, anchor: anchor)
  }

  /// A Nintendo pad has each face button in its neighbour's place.
  private func input(at place: String) -> String {
    labels.family == .nintendo ? ["a": "b", "b": "a", "x": "y", "y": "x"][place] ?? place : place
  }

  func meaning(of control: Control) -> String {
    guard let bound = control.stickAxis else { return control.meaning }
    guard !player.jammer.isOn || bound == .rightX || bound == .rightY else { return "Draw, and let go" }
    let axis = !player.jammer.isOn ? bound : bound == .rightX ? StickAxis.leftX : .leftY
    let scene = player.mixer.stage.scene
    let label =
      player.choice.parameters(on: axis, in: scene).first.flatMap(scene.parameter)?.label.prefix(22) ?? ""
    return label.prefix(1).uppercased() + label.dropFirst()
  }
}

extension Control {
  /// In a word or two, for the help and the menus.
  var meaning: String { Self.meanings[self] ?? rawValue }

  private static let meanings: [Control: String] = [
    .swell: "Swell", .slow: "Slow down", .previousLayer: "Choose a layer", .nextLayer: "Choose a layer",
    .alphaDown: "Fade the layer", .alphaUp: "Fade the layer", .previousScene: "Previous scene",
    .nextScene: "Next scene",
    .mutate: "Mutate", .undo: "Undo", .palette: "Palette", .tap: "Tap the beat", .gesture: "Loop a gesture",
    .blackout: "Black", .panel: "Sliders", .browser: "Scenes", .menu: "Home", .record: "Record",
    .help: "Help",
    .fullscreen: "Fullscreen", .close: "Quit", .quit: "Quit", .picture: "Picture", .save: "Save",
    .demo: "Demo",
    .jump1: "Favourites", .punch: "Punch: the kick", .burst: "Burst: the snare", .mirror: "Mirror",
    .stutter: "Stutter",
    .calmer: "Calmer or wilder", .wilder: "Calmer or wilder", .jam: "Jam",
  ]
}

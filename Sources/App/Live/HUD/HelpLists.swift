// The pages of the help that are lists: the first, and the keyboard's second.
extension HelpPage {
  private typealias Row = (caps: [String], meaning: String)

  private static let keyRows: [Control] = [
    .leftY, .leftX, .rightY, .rightX, .swell, .slow, .previousLayer, .alphaDown, .mutate, .undo, .palette,
    .jam, .punch, .burst, .mirror, .stutter, .calmer, .gesture, .tap, .panel, .previousScene, .nextScene,
    .jump1, .browser, .menu, .demo, .record, .picture, .save, .blackout, .fullscreen, .quit,
  ]
  /// The rows that have a key for each way.
  private static let pairs: [Control: [Control]] = [
    .leftY: [.leftUp, .leftDown], .leftX: [.leftLeft, .leftRight], .rightY: [.rightUp, .rightDown],
    .rightX: [.rightLeft, .rightRight], .previousLayer: [.previousLayer, .nextLayer],
    .alphaDown: [.alphaDown, .alphaUp], .calmer: [.calmer, .wilder],
  ]

  /// The six things that matter most.
  func drawEssentials(with sketch: inout Sketch) {
    let rows = essentials.filter { !$0.caps.isEmpty }
    let size = SIMD2<Double>(1300, 250 + 104 * Double(rows.count))
    sketch.beginPage(size: size)
    sketch.text(player.jammer.isOn ? "How to jam" : "How to play", x: 56, y: 76, size: 52)
    for (index, row) in rows.enumerated() {
      draw(row, at: SIMD2(470, 192 + 104 * Double(index)), size: 44, with: &sketch)
    }
    labels.drawLegend(
      [(.choose, "all the controls"), (.back, "close")], x: 56, y: size.y - 58, with: &sketch)
  }

  func drawKeys(with sketch: inout Sketch) {
    sketch.beginPage(size: Self.size)
    sketch.text("All the keys", x: 56, y: 76, size: 52)
    let rows: [Row] = Self.keyRows.map { (control: Control) in
      let caps = (Self.pairs[control] ?? [control]).compactMap(labels.name)
      return (caps == ["1"] ? ["1–9"] : caps, meaning(of: control))
    }.filter { !$0.caps.isEmpty }
    for (index, row) in rows.enumerated() {
      draw(
        row, at: SIMD2(270 + 580 * Double(index / 11), 176 + 68 * Double(index % 11)), size: 34, with: &sketch
      )
    }
  }

  private var essentials: [Row] {
    func caps(_ controls: Control...) -> [String] {
      controls.compactMap(player.jammer.isOn ? labels.nameInJam : labels.name)
    }
    let home: Row = (labels.wayHome.map { [$0] } ?? [], "Home: music, mood and more")
    let keep: Row = (caps(.record).map { "hold " + $0 }, "Keep the last bars as a loop")
    let jam = labels.wayToJam.map { [$0] } ?? []
    guard !player.jammer.isOn else {
      return [
        (labels.stick, "Draw your wave, and play the tune"),
        (caps(.punch, .burst), "Play the kick and the snare"),
        (caps(.swell), "Swell your wave"), keep, home, (jam, "Leave the jam"),
      ]
    }
    return [
      (jam, "Jam: play a wave of your own"), home,
      (caps(.previousScene, .nextScene), "Another scene"),
      (caps(.palette), "Other colours"), (labels.stick, "Shape the scene"), keep,
    ]
  }

  /// The caps end where the words begin.
  private func draw(_ row: Row, at place: SIMD2<Double>, size: Double, with sketch: inout Sketch) {
    var x = place.x - 0.6 * size
    for cap in row.caps.reversed() {
      x -= sketch.cap(cap, x: x, y: place.y, anchor: 1, isButton: labels.isOnPad, size: 0.85 * size)
    }
    sketch.text(row.meaning, x: place.x, y: place.y, size: size)
  }
}

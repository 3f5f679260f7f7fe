import PhaseloopBase

extension Home {
  func draw(_ player: LivePlayer, with sketch: inout Sketch) {
    // So that the tiles stand out from any scene.
    sketch.box(
      at: [-2, -2], size: SIMD2(sketch.width, sketch.height) + 4, color: Color(hex: 0x05060A, alpha: 0.62))
    sketch.place(on: Sheet(Self.size, in: sketch.list.size))
    sketch.text(player.show.title, x: 4, y: 44, size: 56, room: Self.size.x)
    for (index, each) in Tile.allCases.enumerated() {
      let growth: Double = each == tile ? 10 : 0
      let (corner, size) = (corner(of: index) - growth, Self.tileSize + 2 * growth)
      if each == tile { sketch.box(at: corner - 5, size: size + 10, radius: 23, color: .white) }
      sketch.box(
        at: corner, size: size, radius: 18,
        color: Color(hex: 0x0C0E16, alpha: each == tile ? 1 : 0.88).mixed(
          with: each.color, each == tile ? 0.22 : 0.06),
        edge: Color(hex: 0xFFFFFF, alpha: 0.13))
      each.drawSign(around: corner + SIMD2(size.x / 2, 106 + growth), with: &sketch)
      let title = each == .jam && player.jammer.isOn ? "Leave the jam" : each.rawValue
      sketch.text(title, x: corner.x + size.x / 2, y: corner.y + size.y - 92, size: 52, anchor: 0.5)
      sketch.text(
        each.look.purpose, x: corner.x + size.x / 2, y: corner.y + size.y - 40, size: 30, color: Sketch.pale,
        anchor: 0.5)
    }
    let opinions: [(Interface.Verb, String)] =
      [(.mark, "like this look")] + (player.interface.isPlayingTake ? [] : [(.takes, "not this scene")])
    player.display.labels.drawLegend(
      [(.choose, "open")] + opinions + [(.back, "close")], x: 4, y: Self.size.y - 36, with: &sketch)
  }
}

extension Home.Tile {
  var color: Color { Color(hex: look.color) }

  var look: (color: UInt32, purpose: String) {
    switch self {
    case .jam: (0xFF4F9E, "Play along, up to four of you")
    case .music: (0x35D8FF, "Your albums, or the speakers")
    case .scenes: (0xA880FF, "Choose a picture")
    case .mood: (0xFFC933, "Calm or wild, dark or light")
    case .loops: (0x5CF09A, "What you have kept")
    case .settings: (0xAAB4CC, "Controls, saving, and quit")
    }
  }

  /// A small drawing, in a box of about 280 by 130.
  fileprivate func drawSign(around middle: SIMD2<Double>, with sketch: inout Sketch) {
    func curve(alpha: Float = 1, _ point: (_ across: Double) -> SIMD2<Double>) {
      let faded = Color(hex: look.color, alpha: alpha)
      sketch.curve((0...120).map { middle + point(Double($0) / 60 - 1) }, width: 7, color: faded)
    }
    switch self {
    case .jam:
      for (tier, alpha) in [(-0.55, Float(0.4)), (0.45, 0.4), (1, 1)] {
        curve(alpha: alpha) { SIMD2(150 * $0, -58 * tier * pow(1 - $0 * $0, 2) * cos(9 * $0)) }
      }
    case .music:
      for (bar, height) in [14.0, 34, 58, 26, 46, 62, 30, 44, 16].enumerated() {
        let foot = middle + SIMD2(28 * Double(bar - 4), 0)
        sketch.line(from: foot - SIMD2(0, height), to: foot + SIMD2(0, height), width: 14, color: color)
      }
    case .scenes:
      for (size, alpha) in [(0.55, Float(0.5)), (1, 1)] {
        curve(alpha: alpha) { SIMD2(sin(.pi * $0), cos(.pi * $0)) * size * (56 + 14 * cos(6 * .pi * $0)) }
      }
    case .mood: curve { SIMD2(150 * $0, (6 + 13 * pow($0 + 1, 2)) * sin(2 * $0 + 6 * pow($0 + 1, 2))) }
    case .loops: curve { SIMD2(120 * sin(.pi * $0), 52 * sin(tau * $0)) }
    case .settings:
      for (row, knob) in [-50.0, 60, -5].enumerated() {
        let centre = middle + SIMD2(0, 44 * Double(row - 1))
        sketch.line(from: centre - SIMD2(110, 0), to: centre + SIMD2(110, 0), width: 7, color: color)
        sketch.line(from: centre + SIMD2(knob, 0), to: centre + SIMD2(knob, 0), width: 28, color: .white)
      }
    }
  }
}

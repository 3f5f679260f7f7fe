import PhaseloopBase
import PhaseloopEngine

extension Panel {
  func draw(_ player: LivePlayer, with sketch: inout Sketch) {
    let (choice, stage) = (player.choice, player.mixer.stage)
    let bottom = Self.firstRowY + Double(visibleRows.count) * Self.rowHeight
    let (start, end) = (Self.left + 26, Self.left + Self.width - 26)
    sketch.card(x: Self.left, y: 32, width: Self.width, height: bottom)
    sketch.text(String(player.show.title.prefix(32)), x: start, y: 76, size: 28)
    for index in visibleRows {
      let y = Self.firstRowY + Double(index - visibleRows.lowerBound) * Self.rowHeight
      let color = index == row ? .white : Sketch.faint
      if index == row {
        sketch.box(
          at: [Self.left + 12, y - 17], size: [Self.width - 24, 34], radius: 9,
          color: Color(hex: 0x5CD0FF, alpha: 0.13))
      }
      guard index > 0 else {
        sketch.text("layer", x: start, y: y, size: 20, color: color)
        let name = (choice.layer.map(stage.scene.title) ?? "all layers").prefix(20)
        sketch.text("‹  \(name)  ›", x: Self.sliderX + Self.sliderLength / 2, y: y, size: 20, anchor: 0.5)
        continue
      }
      let ids = choice.parameters(key: keys[index - 1], in: stage.scene)
      guard let id = ids.first, let reading = Reading(id, on: stage) else { continue }
      sketch.text(reading.parameter.label, x: start, y: y, size: 20, color: color)
      sketch.slider(
        x: Self.sliderX, y: y, length: Self.sliderLength, share: reading.share, isActive: index == row)
      sketch.text(
        reading.text, x: end, y: y, size: 20, color: reading.isFormula ? Sketch.accent : .white, anchor: 1)
    }
    let canLearn = player.options.hasMIDI && player.options.bindings.offered.contains(.learn)
    let more = visibleRows.count < rowCount ? "   ·   \(row + 1) of \(rowCount)" : ""
    sketch.text(
      "↑ ↓ choose   ·   ← → change   ·   blue is a formula" + (canLearn ? "   ·   L learn" : "") + more,
      x: start, y: bottom + 4, size: 16, color: Sketch.faint)
  }
}

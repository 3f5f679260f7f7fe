import PhaseloopBase
import PhaseloopEngine

extension Panel {
  func draw(_ player: LivePlayer, with sketch: inout Sketch) {
    let (choice, stage) = (player.choice, player.mixer.stage)
    let current = row
    let rowCount = keys.count + 1
    let first = layout.visibleRows.lowerBound
    let shown = layout.visibleRows.count
    let bottom: Double = PanelLayout.firstRowY + Double(shown) * PanelLayout.rowHeight
    sketch.card(x: PanelLayout.left, y: 32, width: PanelLayout.width, height: bottom)
    sketch.text(String(player.show.title.prefix(32)), x: PanelLayout.left + 26, y: 76, size: 28)
    for row in layout.visibleRows {
      let y: Double = PanelLayout.firstRowY + Double(row - first) * PanelLayout.rowHeight
      let color: Color = row == current ? .white : Sketch.faint
      if row == current {
        sketch.box(
          x: PanelLayout.left + 12, y: y - 17, width: PanelLayout.width - 24, height: 34, radius: 9,
          color: Color(hex: 0x5CD0FF, alpha: 0.13))
      }
      guard row > 0 else {
        sketch.text("layer", x: PanelLayout.left + 26, y: y, size: 20, color: color)
        let name: String = choice.layer.map(stage.scene.title) ?? "all layers"
        sketch.text(
          "‹  \(name.prefix(20))  ›", x: PanelLayout.sliderX + PanelLayout.sliderLength / 2, y: y, size: 20,
          anchor: 0.5)
        continue
      }
      guard
        let reading = choice.parameters(key: keys[row - 1], in: stage.scene).first.flatMap({
          Reading($0, on: stage)
        })
      else { continue }
      sketch.text(reading.parameter.label, x: PanelLayout.left + 26, y: y, size: 20, color: color)
      sketch.slider(
        x: PanelLayout.sliderX, y: y, length: PanelLayout.sliderLength, share: reading.share,
        isActive: row == current)
      sketch.text(
        reading.text, x: PanelLayout.left + PanelLayout.width - 26, y: y, size: 20,
        color: reading.isFormula ? Sketch.accent : .white, anchor: 1)
    }
    let canLearn = player.options.hasMIDI && player.options.bindings.offered.contains(.learn)
    let more: String = shown < rowCount ? "   ·   \(current + 1) of \(rowCount)" : ""
    sketch.text(
      "↑ ↓ choose   ·   ← → change   ·   blue is a formula" + (canLearn ? "   ·   L learn" : "") + more,
      x: PanelLayout.left + 26, y: bottom + 4,
      size: 16, color: Sketch.faint)
  }
}

import Controls
import Drawing
import Numerics
import Scene

/// Lays out and draws the panel, and finds what the mouse points at in it.
package struct PanelView {
  private static let left: Double = 32
  private static let width: Double = 600
  private static let rowHeight: Double = 37
  private static let firstRowY: Double = 132
  private static let slider: (x: Double, length: Double) = (left + 262, 216)

  private var visibleRows: Range<Int> = 0..<0
  private var unit: Double = 1

  /// The row under a pixel, and how far along its slider the pixel is. The share may lie outside 0...1.
  package func locate(_ pixel: SIMD2<Double>) -> (row: Int?, share: Double) {
    let point: SIMD2<Double> = pixel / unit
    let row: Int = visibleRows.lowerBound + Int(((point.y - Self.firstRowY) / Self.rowHeight).rounded())
    let isInside: Bool = visibleRows.contains(row) && (Self.left...Self.left + Self.width).contains(point.x)
    return (isInside ? row : nil, (point.x - Self.slider.x) / Self.slider.length)
  }

  mutating func draw(
    _ panel: Panel, mapper: InputMapper, stage: Stage, title: String, with sketch: inout Sketch
  ) {
    let keys: [String] = Panel.keys(in: stage.scene, mapper: mapper)
    let rowCount: Int = keys.count + 1
    let current: Int = min(panel.row, keys.count)
    let shown: Int = Int((sketch.height - Self.firstRowY - 70) / Self.rowHeight).clamped(to: 1...rowCount)
    let first: Int = visibleRows.lowerBound.clamped(to: current - shown + 1...current).clamped(
      to: 0...rowCount - shown)
    visibleRows = first..<first + shown
    unit = sketch.unit

    let bottom: Double = Self.firstRowY + Double(shown) * Self.rowHeight
    sketch.card(x: Self.left, y: 32, width: Self.width, height: bottom)
    sketch.text(String(title.prefix(32)), x: Self.left + 26, y: 76, size: 28)
    for row in visibleRows {
      let y: Double = Self.firstRowY + Double(row - first) * Self.rowHeight
      let color: Color = row == current ? .white : Sketch.faint
      if row == current {
        sketch.box(
          x: Self.left + 12, y: y - 17, width: Self.width - 24, height: 34, radius: 9,
          color: Color(hex: 0x5CD0FF, alpha: 0.13))
      }
      guard row > 0 else {
        sketch.text("layer", x: Self.left + 26, y: y, size: 20, color: color)
        let name: String = mapper.selection.map(stage.scene.title) ?? "all layers"
        sketch.text(
          "‹  \(name.prefix(20))  ›", x: Self.slider.x + Self.slider.length / 2, y: y, size: 20, anchor: 0.5)
        continue
      }
      guard
        let reading = mapper.ids(key: keys[row - 1], in: stage.scene).first.flatMap({
          Reading($0, on: stage)
        })
      else { continue }
      sketch.text(reading.parameter.label, x: Self.left + 26, y: y, size: 20, color: color)
      sketch.slider(
        x: Self.slider.x, y: y, length: Self.slider.length, share: reading.share, isActive: row == current)
      sketch.text(
        reading.text, x: Self.left + Self.width - 26, y: y, size: 20,
        color: reading.isFormula ? Sketch.accent : .white, anchor: 1)
    }
    let more: String = shown < rowCount ? "   ·   \(current + 1) of \(rowCount)" : ""
    sketch.text(
      "↑ ↓ choose   ·   ← → change   ·   blue is a formula" + more, x: Self.left + 26, y: bottom + 4,
      size: 16, color: Sketch.faint)
  }
}

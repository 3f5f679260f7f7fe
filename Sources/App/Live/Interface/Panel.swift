import PhaseloopBase
import PhaseloopEngine

/// The panel's rows, and what the d-pad, arrows and mouse do to them. Row 0 chooses the layer.
struct Panel {
  // In the display's units.
  static let left: Double = 32
  static let width: Double = 600
  static let rowHeight: Double = 37
  static let firstRowY: Double = 132
  static let sliderX: Double = left + 262
  static let sliderLength: Double = 216
  private static let footerHeight: Double = 70

  var isOpen: Bool = false
  /// Whose chosen layer it shows.
  var seat: Int = 0
  private(set) var row: Int = 1
  /// The keys of the rows after the first.
  private(set) var keys: [String] = []
  private(set) var visibleRows: Range<Int> = 0..<0
  private var unit: Double = 1
  /// Where along its slider the mouse holds the row.
  private var drag: Double?
  /// A click counts for a tick even if it is released before one comes.
  private var isMouseDown: Bool = false
  private var keyRepeat: KeyRepeat = KeyRepeat()

  var isDragging: Bool { drag != nil }
  var rowCount: Int { keys.count + 1 }
  /// That of the highlighted row.
  var key: String? { keys.indices.contains(row - 1) ? keys[row - 1] : nil }

  /// The highlighted row as `[LAYER.]KEY`.
  func target(_ mapper: InputMapper, in scene: Scene) -> String? {
    guard isOpen, let key else { return nil }
    let choice = mapper[seat: seat]
    return choice.layer == nil ? key : choice.parameters(key: key, in: scene).first?.text ?? key
  }

  /// The highlight stays on its key while other rows come and go.
  mutating func list(_ mapper: InputMapper, on stage: Stage, size: PixelSize) {
    guard isOpen else { return }
    let current = key
    if drag == nil { keys = mapper[seat: seat].keys(on: stage) }
    row = current.flatMap(keys.firstIndex).map { $0 + 1 } ?? min(row, keys.count)

    // It scrolls no further than it takes to show the highlight.
    unit = size.displayUnit
    let room = Double(size.height) / unit - Self.firstRowY - Self.footerHeight
    let shown = Int(room / Self.rowHeight).clamped(to: 1...rowCount)
    let first = visibleRows.lowerBound.clamped(to: row - shown + 1...row).clamped(to: 0...rowCount - shown)
    visibleRows = first..<first + shown
  }

  /// It goes to whoever last used the arrows.
  mutating func tick(_ intents: [Intent], mapper: inout InputMapper, on stage: Stage) {
    guard isOpen else { return }
    seat = intents.lastIndex { $0.arrows != .zero } ?? seat
    let arrows = intents[seat].arrows
    let isStep = keyRepeat.step(holding: arrows) != .zero
    if let drag { slide(to: drag, mapper: &mapper, on: stage) }
    if !isMouseDown { drag = nil }
    guard arrows != .zero else { return }

    if isStep { row = (row - arrows.y + rowCount) % rowCount }
    guard arrows.x != 0 else { return }
    guard let key else { return isStep ? mapper[seat: seat].step(by: arrows.x, in: stage.scene) : () }

    let ids = mapper[seat: seat].parameters(key: key, in: stage.scene)
    guard let step = ids.first.flatMap({ stage.scene.parameter(of: $0)?.motion?.step }) else {
      return mapper.move(
        ids, rate: Double(arrows.x) * mix(0.25, 1, ease(Tick.seconds(in: keyRepeat.heldTicks))), on: stage)
    }
    guard isStep else { return }
    mapper.place(ids, on: stage) { [mapper] (reading: Reading) in
      let settled =
        reading.value + mapper.destination(of: reading.id, on: stage) - stage.offset(of: reading.id)
      return ((settled / step).rounded() + Double(arrows.x)) * step
    }
  }

  // MARK: The mouse

  /// Returns whether a row was hit.
  mutating func press(at pixel: SIMD2<Double>, mapper: inout InputMapper, in scene: Scene) -> Bool {
    let (hit, share) = locate(pixel)
    guard isOpen, let hit else { return false }
    row = hit
    isMouseDown = true
    if row == 0 {
      mapper[seat: seat].step(by: share < 0.5 ? -1 : 1, in: scene)
    } else if (-0.08...1.08).contains(share) {
      drag = share.clamped(to: 0...1)
    }
    return true
  }

  mutating func point(at pixel: SIMD2<Double>) {
    if isMouseDown, drag != nil { drag = locate(pixel).share.clamped(to: 0...1) }
  }

  mutating func release() { isMouseDown = false }

  mutating func cancelDrag() { drag = nil }

  mutating func scroll(by steps: Int) {
    if isOpen, drag == nil { row = (row - steps).clamped(to: 0...keys.count) }
  }

  mutating func close() {
    keyRepeat = KeyRepeat()
    isOpen = false
    drag = nil
  }

  /// The row under a pixel, and how far along its slider the pixel is. The share may lie outside 0...1.
  private func locate(_ pixel: SIMD2<Double>) -> (row: Int?, share: Double) {
    let point = pixel / unit
    let row = visibleRows.lowerBound + Int(((point.y - Self.firstRowY) / Self.rowHeight).rounded())
    let isInside = visibleRows.contains(row) && (Self.left...Self.left + Self.width).contains(point.x)
    return (isInside ? row : nil, (point.x - Self.sliderX) / Self.sliderLength)
  }

  private func slide(to share: Double, mapper: inout InputMapper, on stage: Stage) {
    guard let key else { return }
    mapper.place(mapper[seat: seat].parameters(key: key, in: stage.scene), on: stage) {
      (reading: Reading) in
      let value = reading.range.lowerBound + reading.range.span * share
      return reading.motion.step.map { (value / $0).rounded() * $0 } ?? value
    }
  }
}

import PhaseloopBase

/// Where the panel's rows lie in a window, in the display's units.
struct PanelLayout {
  static let left: Double = 32
  static let width: Double = 600
  static let rowHeight: Double = 37
  static let firstRowY: Double = 132
  static let sliderX: Double = left + 262
  static let sliderLength: Double = 216
  private static let footerHeight: Double = 70

  private(set) var visibleRows: Range<Int> = 0..<0
  private var unit: Double = 1

  /// Scrolls no further than it takes to show the `current` row.
  mutating func fit(rowCount: Int, current: Int, in size: PixelSize) {
    unit = size.displayUnit
    let room = Double(size.height) / unit - Self.firstRowY - Self.footerHeight
    let shown = Int(room / Self.rowHeight).clamped(to: 1...rowCount)
    let first = visibleRows.lowerBound.clamped(to: current - shown + 1...current).clamped(
      to: 0...rowCount - shown)
    visibleRows = first..<first + shown
  }

  /// The row under a pixel, and how far along its slider the pixel is. The share may lie outside 0...1.
  func locate(_ pixel: SIMD2<Double>) -> (row: Int?, share: Double) {
    let point = pixel / unit
    let row = visibleRows.lowerBound + Int(((point.y - Self.firstRowY) / Self.rowHeight).rounded())
    let isInside = visibleRows.contains(row) && (Self.left...Self.left + Self.width).contains(point.x)
    return (isInside ? row : nil, (point.x - Self.sliderX) / Self.sliderLength)
  }
}

extension PixelSize {
  /// Pixels in one unit of the display. A small window gets larger type than its share, to stay readable.
  var displayUnit: Double { max(unit, min(0.75, unit * 1.6)) }
}

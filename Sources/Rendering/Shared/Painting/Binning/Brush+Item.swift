import PhaseloopBase
import PhaseloopTile

extension Brush {
  /// Rounding matters little to an item so strong that a few like it fill a pixel.
  package static var faint: Float { 0.125 }
  /// What lies under fills that let less than this through cannot change a pixel.
  package static var leastSeen: Float { 1.0 / 512 }
  /// Where a narrower stroke crosses itself, nobody can see which part lies on top.
  private static let leastRibbonWidth: Float = 4

  /// Whether a fill with it, where that covers a whole tile, can be blended as one with others like it.
  package var canStack: Bool { !usesSources && !erases && (blend == .normal || blend == .add) }

  package init(for item: Item, in list: borrowing DrawList, format: PixelFormat) {
    let paint = item.paint
    var color = list.stops[paint.stops.lowerBound]
    // These two reshape what is beneath, and over nothing are the same as normal.
    let isPlain = format == .transparent && (paint.blend == .overlay || paint.blend == .multiply)
    let alpha = min(1, paint.alpha) * (paint.shading == .flat ? color.alpha : 1)
    color.alpha = 1
    self.init(color: format.pack(color), alpha: alpha, blend: isPlain ? .normal : paint.blend)
    usesSources = paint.shading != .flat
    erases = format == .transparent && paint.isBackground
    var strongest: Float = 1
    switch (item.form, paint.shading) {
    case (_, .dots):
      strongest = list.vertices[item.vertices].reduce(0) { $1.isGap ? $0 : max($0, $1.opacity) }
    case (.stroke(let width), _):
      // A line thinner than a pixel is drawn one pixel wide, and fainter.
      reach = max(width, 1) / 2 + 0.5
      self.alpha *= width.clamped(to: 0...1)
      isRibbon = paint.shading == .tapered || (usesSources && width > Self.leastRibbonWidth)
    case (.fill, _) where paint.blend == .normal && !erases:
      transparency = 1 - min(1, paint.alpha) * list.stops[paint.stops].reduce(1) { min($0, $1.alpha) }
    default: break
    }
    carries = !erases && blend != .overlay && self.alpha * strongest < Self.faint
  }
}

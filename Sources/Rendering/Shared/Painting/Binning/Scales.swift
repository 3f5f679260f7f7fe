import PhaseloopBase
import PhaseloopTile

/// Weighs a frame before any work is spent on it, by binning a small sample of its lines.
package final class Scales {
  /// A frame with fewer vertices is binned in no time, whatever it holds.
  private static let leastVertices: Int = 8192
  /// The sample is so many groups of so many stretches of so many vertices.
  private static let (groups, stretches, stretch): (Int, Int, Int) = (5, 16, 12)
  /// Only a frame that is clearly past the limit counts, since a sample can err. Binning itself catches the rest.
  private static let margin: Double = 1.2

  private let budget: WorkBudget
  private let isSmooth: Bool
  private var bins: Bins

  /// `isSmooth` is for a GPU, whose strokes change colour at no cost.
  package init(size: PixelSize, budget: WorkBudget, isSmooth: Bool) {
    (self.budget, self.isSmooth) = (budget, isSmooth)
    bins = Bins(grid: TileGrid(size: size))
  }

  /// How many times the budget the list would take. Nil if it fits.
  package func overload(of list: DrawList) -> Double? {
    guard list.vertices.count >= Self.leastVertices else { return nil }
    var loads = SIMD8<Double>.zero
    for group in 0..<Self.groups { loads[group] = load(of: list, group: group) }
    // The median, so that one enormous line that happens to be in the sample does not speak for all.
    let heavy = (0..<Self.groups).count { loads[$0] > Self.margin }
    return 2 * heavy > Self.groups ? loads.sum() / Double(Self.groups) : nil
  }

  private func load(of list: DrawList, group: Int) -> Double {
    bins.reset(for: budget, shares: Bins.shareCount)
    let whole = bins.budget
    var items = list.items[...]
    for number in 0..<Self.stretches {
      // Steps of the golden ratio fall in with no pattern of the scene's.
      let jitter = flooredRemainder(Double(group * Self.stretches + number) * 0.618_034, 1)
      let start = Int((Double(number) + jitter) / Double(Self.stretches) * Double(list.vertices.count))
      items = items.drop { $0.vertices.upperBound <= start }
      guard let item = items.first, item.paint.alpha > 0, item.paint.shading != .dots else { continue }
      bin((start..<start + Self.stretch + 1).clamped(to: item.vertices), of: item, in: list)
    }
    let share = Double(Self.stretches * Self.stretch) / Double(list.vertices.count)
    let entries = Double(max(bins.segments.count, bins.runs.count)) / Double(bins.mostEntries)
    return max(entries, Double(whole - bins.budget) / Double(whole)) / share
  }

  /// The edges of a fill cost at least as much as a hairline.
  private func bin(_ vertices: Range<Int>, of item: Item, in list: DrawList) {
    var line = Item(item.form, vertices: vertices, paint: item.paint)
    if item.form == .fill { (line.form, line.paint.shading) = (.stroke(width: 1), .flat) }
    let brush = Brush(for: line, in: list, format: .rgba)
    bins.add(line, vertices: vertices, of: list, brush: brush, format: .rgba, isSmooth: isSmooth)
  }
}

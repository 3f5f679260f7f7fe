import PhaseloopBase

extension Visualizer {
  /// An sRGB colour. Each channel runs from 0 to 1.
  public struct Color: Equatable, Sendable {
    /// Its share of red.
    public var red: Double
    /// Its share of green.
    public var green: Double
    /// Its share of blue.
    public var blue: Double

    /// Makes a colour from its channels.
    public init(red: Double, green: Double, blue: Double) {
      self.red = red
      self.green = green
      self.blue = blue
    }

    init(_ color: PhaseloopBase.Color) {
      self.init(red: Double(color.rgba.x), green: Double(color.rgba.y), blue: Double(color.rgba.z))
    }
  }

  /// One unbroken line, to draw with round caps and joins, or one area to fill. A dot is a line of no length.
  public struct Stroke: Equatable, Sendable {
    /// At least two. x runs to the right and y down, and either may lie outside the frame.
    public let points: [SIMD2<Double>]
    /// Its colour or, where that changes along it, the one at its middle point.
    public let color: Color
    /// The colour at each point; empty if it has only one.
    public let colors: [Color]
    /// Its opacity, from 0 to 1. Where that changes along it, this is the greatest.
    public let alpha: Double
    /// The opacity at each point; empty if it has only one.
    public let alphas: [Double]
    /// In the frame's units; 0 for an area. Where the width changes along it, this is the greatest.
    public let lineWidth: Double
    /// The width at each point; empty if it has only one.
    public let lineWidths: [Double]
    /// Whether the points are the outline of an area.
    public let isFilled: Bool
    /// Whether it adds light to what is under it, and does not cover that.
    public let isAdditive: Bool
  }

  /// One picture, without glow or trails.
  public struct Frame: Sendable {
    /// In the order to draw them.
    public let strokes: [Stroke]
    /// The colours at the top and at the bottom.
    public let background: [Color]
    private let list: DrawList

    /// The same picture as an SVG document.
    public var svg: String { (try? SVG.encode(list, title: nil, isTransparent: false) { _, _ in "" }) ?? "" }

    init(width: Double, height: Double, trace: (inout DrawList) -> Void) {
      let size = SIMD2(width, height)
      let isValid = [width, height].allSatisfy { $0 > 0 && $0.isFinite }
      // The engine draws on whole pixels, up to a limit.
      let pixels = isValid ? size / max(1, size.max() / Double(PixelSize.longestSide)) : .one
      var list = DrawList(size: PixelSize(nearest: pixels))
      if isValid { trace(&list) }
      let zoom = size / list.size.sides
      self.list = list
      background = [Color(list.background.top), Color(list.background.bottom)]
      strokes = list.items.filter { $0.paint.alpha > 0 }.flatMap { (item: Item) in
        let runs =
          item.paint.shading == .dots
          ? list.dots(of: item).map { [$0] }
          : list.vertices[item.vertices].split(whereSeparator: \.isGap).map(Array.init)
        return runs.map {
          Visualizer.Stroke(
            $0.count == 1 ? $0 + $0 : $0, of: item, stops: list.stops[item.paint.stops], zoom: zoom)
        }
      }
    }
  }
}

extension Visualizer.Stroke {
  fileprivate init(
    _ run: [Vertex], of item: Item, stops: ArraySlice<PhaseloopBase.Color>, zoom: SIMD2<Double>
  ) {
    let shades = run.map { (vertex: Vertex) -> Float in
      switch item.paint.shading {
      case .flat: 0
      case .perVertex, .tapered, .dots: vertex.shade
      case .across(let from, let to): (vertex.x - from) / (to - from)
      case .down(let from, let to): (vertex.y - from) / (to - from)
      }
    }
    let middle = stops.color(at: shades[shades.count / 2])
    points = run.map { SIMD2(Double($0.x), Double($0.y)) * zoom }
    color = Visualizer.Color(middle)
    colors =
      item.paint.shading == .flat || item.paint.shading == .dots || stops.count == 1
      ? [] : shades.map { Visualizer.Color(stops.color(at: $0)) }
    let width = item.strokeWidth ?? 0
    func listed(_ values: [Double]) -> [Double] { values.allSatisfy { $0 == values[0] } ? [] : values }
    let opacities = run.map {
      Double(item.paint.alpha * middle.alpha * (item.form == .fill ? 1 : $0.opacity)).clamped(to: 0...1)
    }
    let widths = run.map { Double(width * $0.girth) * zoom.min() }
    alpha = opacities.reduce(0, max)
    alphas = listed(opacities)
    lineWidth = widths.reduce(0, max)
    lineWidths = listed(widths)
    isFilled = item.form == .fill
    isAdditive = item.paint.blend == .add || item.paint.blend == .screen
  }
}

/// A draw list as SVG: real paths and real text, with no glow or trails.
package struct SVG {
  /// Browsers add light themselves. Elsewhere it takes two steps: dodging by a colour and then screening with it adds
  /// it exactly. A program that knows no styles sees neither.
  private static let addition: String =
    "<style>.dodge{display:inline;mix-blend-mode:color-dodge}.add{mix-blend-mode:screen}"
    + "@supports (mix-blend-mode:plus-lighter){.dodge{display:none}.add{mix-blend-mode:plus-lighter}}</style>"

  /// In pixels.
  private static let widthStep: Float = 0.2

  /// Gives the address of a picture, from RGBA pixels with straight alpha.
  package typealias Embedder = (_ pixels: [UInt32], PixelSize) throws -> String

  private let list: DrawList
  private let isTransparent: Bool
  private let embed: Embedder
  private var lines: [String] = []

  package static func encode(_ list: DrawList, title: String?, isTransparent: Bool, embed: @escaping Embedder)
    throws -> String
  {
    var svg = SVG(list: list, isTransparent: isTransparent, embed: embed)
    let width: Int = list.size.width
    let height: Int = list.size.height
    svg.lines = [
      #"<?xml version="1.0" encoding="UTF-8"?>"#,
      #"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#
        + #"width="\#(width)" height="\#(height)" viewBox="0 0 \#(width) \#(height)" stroke-linecap="round" stroke-linejoin="round">"#,
    ]
    if let title { svg.lines.append("<title>\(escaped(title))</title>") }
    if list.items.contains(where: { $0.paint.blend == .add }) { svg.lines.append(addition) }
    if !isTransparent { svg.addBackground() }
    let items = Plane.allCases.flatMap { (plane: Plane) in
      list.items.filter { $0.paint.plane == plane && $0.paint.alpha > 0 }
    }
    if isTransparent {
      try svg.addErasing(items[...])
    } else {
      for item in items { try svg.add(item) }
    }
    return (svg.lines + ["</svg>\n"]).joined(separator: "\n")
  }

  private mutating func addBackground() {
    let ends = [list.background.top.overBlack, list.background.bottom.overBlack]
    let fill: String =
      ends[0] == ends[1] ? ends[0].hex : gradient(ends, axis: "y", from: 0, to: Float(list.size.height))
    lines.append(#"<rect width="\#(list.size.width)" height="\#(list.size.height)" fill="\#(fill)"/>"#)
  }

  /// With no background to paint, a fill in its colour masks what came before. Halving the list keeps the masks
  /// small and shallow.
  private mutating func addErasing(_ items: ArraySlice<Item>) throws {
    guard items.dropFirst().contains(where: \.paint.isBackground) else {
      for item in items where !item.paint.isBackground { try add(item) }
      return
    }
    let later = items.suffix(items.count / 2)
    let erasers = later.filter(\.paint.isBackground).map { (item: Item) in
      #"<path opacity="\#(item.paint.alpha.brief(4))" d="\#(outline(of: item))"/>"#
    }
    if !erasers.isEmpty {
      let page = #"x="0" y="0" width="\#(list.size.width)" height="\#(list.size.height)""#
      lines.append(
        #"<mask id="m\#(later.startIndex)" maskUnits="userSpaceOnUse" \#(page)><rect \#(page) fill="white"/>"#
          + #"\#(erasers.joined())</mask><g mask="url(#m\#(later.startIndex))">"#)
    }
    try addErasing(items.dropLast(later.count))
    if !erasers.isEmpty { lines.append("</g>") }
    try addErasing(later)
  }

  private func clipper(margin: Double) -> Clipper {
    Clipper(from: SIMD2(repeating: -margin), to: list.size.sides + margin)
  }

  private func outline(of fill: Item) -> String {
    Self.path(clipper(margin: 0).polygons(list.vertices[fill.vertices]), closing: "Z")
  }

  private mutating func add(_ item: Item) throws {
    let stops = Array(list.stops[item.paint.stops])
    switch (item.form, item.paint.shading) {
    case (.image(let index), _): try add(list.images[index], color: stops[0], blend: attributes(of: item))
    case (.stroke(let width), .dots): addDots(of: item, width: width)
    case (.stroke(let width), let shading):
      // A line just outside the page still shows on it.
      let runs = clipper(margin: Double(width) / 2).lines(list.vertices[item.vertices])
      guard !runs.isEmpty else { return }
      let look = #"stroke-width="\#(width.brief(3))" \#(attributes(of: item))"#
      guard shading == .perVertex || shading == .tapered else {
        return lines.append(
          #"<path fill="none" stroke="\#(stops[0].hex)" \#(look) d="\#(Self.path(runs))"/>"#)
      }
      lines.append(#"<g fill="none" \#(look)>"#)
      let taper = shading == .tapered ? width : 0
      for run in runs {
        addShaded(Self.divided(run, stops: stops.count, taper: taper), stops: stops, taper: taper)
      }
      lines.append("</g>")
    case (.fill, let shading):
      let outline = outline(of: item)
      guard !outline.isEmpty else { return }
      let blend = attributes(of: item)
      var fill = stops[0].hex
      if case .across(let from, let to) = shading { fill = gradient(stops, axis: "x", from: from, to: to) }
      if case .down(let from, let to) = shading { fill = gradient(stops, axis: "y", from: from, to: to) }
      lines.append(#"<path fill="\#(fill)" \#(blend) d="\#(outline)"/>"#)
    }
  }

  private mutating func addDots(of item: Item, width: Float) {
    let page = SIMD2<Float>(list.size.sides)
    // Each dot blends by itself, so the two steps of exact addition would double the file.
    let blend = item.paint.blend == .add ? #" class="add""# : Self.style(for: item.paint.blend)
    for dot in list.dots(of: item) {
      let radius = width * dot.girth / 2
      guard all(SIMD2(dot.x, dot.y) .> -radius), all(SIMD2(dot.x, dot.y) .< page + radius) else { continue }
      let color = list.stops[item.paint.stops].color(at: dot.shade)
      lines.append(
        #"<circle cx="\#(dot.x.brief(2))" cy="\#(dot.y.brief(2))" r="\#(radius.brief(3))" "#
          + #"fill="\#(color.hex)" opacity="\#((item.paint.alpha * color.alpha * dot.opacity).brief(4))"\#(blend)/>"#
      )
    }
  }

  /// With more points wherever the colour among so many `stops`, or a width of `taper` times the girth, would step visibly.
  private static func divided(_ run: [Vertex], stops: Int, taper: Float) -> [Vertex] {
    run.prefix(1)
      + zip(run, run.dropFirst()).flatMap { (from: Vertex, to: Vertex) in
        let steps = 16 * abs(to.shade - from.shade) * Float(stops - 1) + 4 * abs(to.opacity - from.opacity)
        let pieces = 1 + Int(min(256, max(steps, abs(to.girth - from.girth) * taper / widthStep)))
        return (1...pieces).map { from.mixed(with: to, Double($0) / Double(pieces)) }
      }
  }

  /// The opacity and the blend of the item that comes next.
  private mutating func attributes(of item: Item) -> String {
    let paint = item.paint
    let alpha = paint.alpha * (paint.shading == .flat ? list.stops[paint.stops.lowerBound].alpha : 1)
    let opacity = #"opacity="\#(alpha.brief(4))""#
    guard paint.blend == .add else { return opacity + Self.style(for: paint.blend) }
    let name = "a\(lines.count)"
    // The black under the copy, which dodges nothing, would fill a transparent picture.
    if !isTransparent {
      lines.append(
        ##"<g class="dodge" display="none"><rect width="100%" height="100%"/><use xlink:href="#\##(name)"/></g>"##
      )
    }
    return opacity + #" id="\#(name)" class="add""#
  }

  private static func style(for blend: Blend) -> String {
    blend == .normal ? "" : #" style="mix-blend-mode:\#(blend)""#
  }

  /// SVG cannot run colour or width along a path, so the path is cut wherever one has moved on visibly.
  private mutating func addShaded(_ run: [Vertex], stops: [Color], taper: Float) {
    func color(_ index: Int) -> Color {
      var color: Color = stops.color(at: run[index].shade)
      color.alpha *= run[index].opacity
      return color
    }
    var start: Int = run.startIndex
    for index in run.indices {
      let change: SIMD4<Float> = color(index).rgba - color(start).rgba
      let growth = (run[index].girth - run[start].girth) * taper
      guard change.squaredLength > 0.001 || abs(growth) > Self.widthStep / 2 || index == run.endIndex - 1
      else { continue }
      let middle: Color = color(start).mixed(with: color(index), 0.5)
      // Round caps would overlap, and show as beads on a translucent line.
      let clarity: String =
        middle.alpha < 1 && index > start
        ? #" stroke-opacity="\#(middle.alpha.brief(3))" stroke-linecap="butt""# : ""
      let width = taper == 0 ? "" : #" stroke-width="\#((run[start].girth * taper + growth / 2).brief(3))""#
      lines.append(
        #"<path stroke="\#(middle.hex)"\#(width)\#(clarity) d="\#(Self.path([Array(run[start...index])]))"/>"#
      )
      start = index
    }
  }

  private mutating func add(_ image: PlacedImage, color: Color, blend: String) throws {
    let matrix = Self.words(for: [image.xAxis, image.yAxis, image.origin], decimals: 5)
    let size: PixelSize = image.bitmap.size
    let placed: String = #"transform="matrix(\#(matrix))" \#(blend)"#
    if let lettering = image.lettering {
      // Curves look the same on a machine without the font. The clear text over them can be searched and copied.
      let baseline = Float(size.height) / 2 + Float(lettering.fontSize) * 0.36
      let words = lettering.text.filter { !$0.isDirectionMark }
      return lines.append(
        #"<g \#(placed)><path fill="\#(color.hex)" d="\#(Self.path(lettering.outline))"/>"#
          + #"<text x="\#(size.width / 2)" y="\#(baseline.brief(2))" text-anchor="middle" "#
          + #"font-size="\#(lettering.fontSize)" fill="none">\#(Self.escaped(words))</text></g>"#)
    }
    let straight: [UInt32] = image.bitmap.pixels.map { (pixel: UInt32) in
      (0..<3).reduce(pixel & 0xFF00_0000) { (result: UInt32, channel: Int) in
        result | min(
          255, UInt32(Float(pixel >> (8 * channel) & 255) * color.rgba[channel] * 255) / max(1, pixel >> 24))
          << (8 * channel)
      }
    }

    lines.append(
      #"<image width="\#(size.width)" height="\#(size.height)" \#(placed) xlink:href="\#(try embed(straight, size))"/>"#
    )
  }

  /// Adds a gradient, and returns the reference to it.
  private mutating func gradient(_ colors: [Color], axis: String, from: Float, to: Float) -> String {
    let name: String = "g\(lines.count)"
    let other: String = axis == "x" ? "y" : "x"
    let stops: [String] = colors.enumerated().map { (index: Int, color: Color) in
      #"<stop offset="\#((Float(index) / Float(colors.count - 1)).brief(4))" stop-color="\#(color.hex)" stop-opacity="\#(color.alpha.brief(3))"/>"#
    }
    lines.append(
      #"<linearGradient id="\#(name)" gradientUnits="userSpaceOnUse" \#(axis)1="\#(from.brief(2))" \#(axis)2="\#(to.brief(2))" "#
        + #"\#(other)1="0" \#(other)2="0">\#(stops.joined())</linearGradient>"#)
    return "url(#\(name))"
  }

  /// A point alone becomes a line of no length, which its round caps make a disc.
  private static func path(_ runs: [[Vertex]], closing: String = "") -> String {
    runs.map { (run: [Vertex]) in
      let points: [String] = run.map { "\($0.x.brief(2)) \($0.y.brief(2))" }
      return "M" + (run.count == 1 ? points + points : points).joined(separator: "L") + closing
    }.joined()
  }

  private static func path(_ outline: [Lettering.Step]) -> String {
    outline.map { $0.command + words(for: $0.points, decimals: 2) }.joined()
  }

  private static func words(for points: [SIMD2<Float>], decimals: Int) -> String {
    points.map { "\($0.x.brief(decimals)) \($0.y.brief(decimals))" }.joined(separator: " ")
  }

  private static func escaped(_ text: String) -> String {
    text.unicodeScalars.map { (scalar: Unicode.Scalar) in
      switch scalar {
      case "&": "&amp;"
      case "<": "&lt;"
      case ">": "&gt;"
      case "\0"..."\u{1F}", "\u{FFFE}", "\u{FFFF}": " "
      default: String(scalar)
      }
    }.joined()
  }
}

extension Float {
  fileprivate func brief(_ decimals: Int) -> String { Double(self).brief(decimals) }
}

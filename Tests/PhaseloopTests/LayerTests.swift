import PhaseloopBase
import PhaseloopEngine
import Testing

struct LayerTests {
  @Test(
    "a pole, a jump or a gap lifts the pen, and a steep slope does not",
    arguments: [("tan(x)", 5), ("1/x", 2), ("sqrt(sin(x))", 2), ("floor(x/4)/3", 4), ("tanh(80*x)", 1)])
  func poles(formula: String, runs: Int) throws {
    let list: DrawList = try drawList(layer: #""shape": "formula", "y": "\#(formula)", "range": [-6.2, 6.2]"#)
    #expect(list.vertices.split(whereSeparator: \.isGap).count == runs)
  }

  @Test(
    "polar, parametric and bent curves are circles where the maths says",
    arguments: [
      #""r": "0.5""#, #""x": "cos(u)/2", "y": "sin(u)/2""#,
      #""y": "0", "steps": 2, "bend": 1, "radius": 0.5"#,
    ])
  func circles(keys: String) throws {
    let list: DrawList = try drawList(layer: #""shape": "formula", "# + keys)
    #expect(list.vertices.count > 200)
    #expect(list.vertices.allSatisfy { abs(hypot($0.x - 320, $0.y - 180) - 90) < 0.01 })
  }

  @Test("a wave bent into a ring meets itself at any frequency")
  func ring() throws {
    let vertices: [Vertex] = try drawList(
      layer: #""shape": "formula", "y": "sin(x)", "frequency": 1.13, "bend": 1"#
    ).vertices
    #expect(
      hypot(vertices[0].x - vertices[vertices.count - 1].x, vertices[0].y - vertices[vertices.count - 1].y)
        < 0.01)
  }

  @Test("copies see i and n, and are mirrored and then turned")
  func copies() throws {
    let list: DrawList = try drawList(
      layer:
        #""shape": "formula", "x": "(i + 1)/n", "y": "0", "steps": 1, "copies": 2, "mirror": "x", "rotation": 90, "color": ["red", "blue"], "colorBy": "copies""#
    )
    #expect(
      list.vertices.map { [$0.x.rounded(), $0.y.rounded()] } == [
        [320, 270], [320, 90], [320, 360], [320, 0],
      ])
    #expect(
      list.items.map { list.stops[$0.paint.stops.lowerBound].hex } == [
        "#ff0000", "#ff0000", "#0000ff", "#0000ff",
      ])
  }

  @Test("colour runs along a stroke")
  func ramp() throws {
    let picture = Picture(
      try drawList(
        layer: #""shape": "formula", "y": "0", "steps": 2, "lineWidth": 30, "color": ["black", "lime"]"#))
    #expect((0..<640).allSatisfy { abs(picture.green($0, 180) - Double($0) / 640) < 0.015 })
  }

  @Test(
    "fills cover the area that the maths gives",
    arguments: [
      (#""y": "sin(x)", "fill": "center""#, 230_400.0 / Double.pi),
      (#""y": "sin(x)/2", "fill": "under""#, 115_200.0),
      (#""r": "0.9", "fill": "inside", "steps": 900, "range": [0, "tau"]"#, Double.pi * 26_244.0),
      (#""y": "sin(x)/3 + i/2", "copies": 2, "fill": "between""#, 57_600.0),
      (#""y": "0.2*x", "range": [-1, 1], "frame": [-50, 0, 101, 1], "fill": "under""#, 115_200.0),
    ] as [(String, Double)])
  func fills(keys: String, area: Double) throws {
    let picture = Picture(
      try drawList(layer: #""shape": "formula", "lineWidth": 0, "fillAlpha": 1, "# + keys))
    #expect(abs(picture.ink / area - 1) < 0.002)
  }

  @Test("a harmonograph with one undamped pendulum an axis is a Lissajous figure")
  func lissajous() throws {
    let list: DrawList = try drawList(
      layer:
        #""shape": "harmonograph", "frequency": 1, "frequencyY": 2, "balance": 0, "damping": 0, "detune": 0"#)
    // x = sin u and y = sin 2u lie on y² = 4x²(1 - x²).
    #expect(
      list.vertices.allSatisfy { (vertex: Vertex) in
        let x: Float = (vertex.x - 320) / 180
        let y: Float = (vertex.y - 180) / 180
        return abs(y * y - 4 * x * x * (1 - x * x)) < 1e-3
      })
  }

  @Test("a fill in the background's colour erases in a transparent picture")
  func erasing() throws {
    let list: DrawList = try drawList(
      layer:
        #""shape": "formula", "y": "i/2", "copies": 2, "lineWidth": 30, "fill": "under", "fillColor": "background", "fillAlpha": 1"#
    )
    let picture = Picture(list, format: .transparent)
    #expect(picture[100, 90] == [255, 255, 255, 255])
    #expect(picture[100, 180] == [0, 0, 0, 0])
    #expect(picture[100, 300] == [0, 0, 0, 0])
  }

  @Test("a CMYK JPEG keeps its colours, and a character that no font has gets a warning")
  func printedArtwork() throws {
    let box = try Sandbox()
    let pixel: [Int] = try box.still("podcast --set 'cover.file=\(repository)/Tests/Fixtures/cmyk-red.jpg'")[
      80, 25]
    #expect(pixel[0] > 250)
    #expect(pixel[1] < 5)
    #expect(pixel[2] < 5)
    #expect(
      try box.run("phaseloop render podcast --set title.text=\u{10FFFD} --size 160x90 -o a.png").errors
        .contains(
          "PHASELOOP_FONT"))
  }

  @Test("text and images land in their frames, and stay out of the glow")
  func artwork() throws {
    let box = try Sandbox()
    try box.run(
      "mkdir sub; ffmpeg -v error -f lavfi -i color=0xff8000:40x20,format=rgb24 -frames:v 1 sub/logo.png")
    try box.write(
      "sub/card.json",
      #"""
      {"glow": 1, "layers": [{"shape": "siri", "alpha": 0}, {"shape": "image", "file": "logo.png", "frame": [0, 0, 0.5, 1]},
        {"shape": "text", "text": "WWWWWWWWWW", "size": 400, "frame": [0.5, 0, 0.5, 1]}]}
      """#)
    let picture: Picture = try box.still("sub/card.json")
    #expect(picture[40, 26] == [255, 128, 0, 255])
    #expect(picture[40, 23] == [0, 0, 0, 255])
    #expect((80..<160).count { picture.green($0, 45) > 0.3 } > 20)
    #expect(try box.still("siri --set background.image=sub/logo.png")[0, 0] == [255, 128, 0, 255])
  }

  private func fills(_ keys: String) throws -> [Paint.Shading] {
    let disc = #""shape": "formula", "r": "0.3", "fill": "inside", "color": ["red", "blue"], "colorBy": "x""#
    return try drawList(layer: "\(disc), \(keys)").items.filter { $0.form == .fill }.map(\.paint.shading)
  }

  @Test("each image of a fill has its own gradient", arguments: [#""symmetry": 2"#, #""mirror": "x""#])
  func turnedGradient(keys: String) throws {
    let ends = try fills(keys).flatMap { (shading: Paint.Shading) -> [Float] in
      if case .across(let from, let to) = shading { [from.rounded(), to.rounded()] } else { [] }
    }
    #expect(ends == [0, 640, 640, 0])
  }

  @Test(
    "a fill that turns is flat in every frame and image",
    arguments: [#""rotation": "360*saw(1)""#, #""rotation": "20*bass""#, #""bend": "t""#, #""symmetry": 3"#])
  func flatFill(keys: String) throws { #expect(try fills(keys).allSatisfy { $0 == .flat }) }

  /// How high the last layer's line reaches and how low, in a picture 360 high.
  private func reach(ofLayers layers: String...) throws -> ClosedRange<Float> {
    let list = drawList(
      Stage(
        try scene(
          #"{"layers": [\#(layers.map { #"{"shape": "formula", \#($0)}"# }.joined(separator: ", "))]}"#)))
    let heights = list.vertices[try #require(list.items.last).vertices].filter { !$0.isGap }.map(\.y)
    return try #require(heights.min())...#require(heights.max())
  }

  @Test("a graph with axes has the scale of one that is fitted to its frame")
  func sharedScale() throws {
    let (large, small) = (#""y": "100*cos(x)", "fit": true"#, #""y": "sin(x)", "axes": true"#)
    #expect(try reach(ofLayers: large, small) == reach(ofLayers: large, small + #", "fit": true"#))
  }

  @Test("a graph is fitted however many copies come before it")
  func lateFit() throws {
    let graph = #""y": "x^2 + 5", "fit": true, "frame": [0, 0.5, 1, 0.5]"#
    #expect(
      try reach(ofLayers: #""y": "sin(x + i)", "copies": 40, "fit": true"#, graph) == reach(ofLayers: graph))
  }

  @Test("an SVG's colour runs along a line of two points")
  func svgRamp() throws {
    let list = try drawList(layer: #""shape": "formula", "y": "0", "steps": 2, "color": ["red", "blue"]"#)
    let reds = try SVG.encode(list, title: nil, isTransparent: false) { _, _ in "" }.matches(
      of: /stroke="#(..)/
    )
    .compactMap { Int($0.1, radix: 16) }
    #expect(reds.count >= 16 && reds.first ?? 0 > 240 && reds.last ?? 255 < 40)
  }

  @Test("a loop says that it has changed the rate of echoes")
  func echoNote() throws {
    let box = try Sandbox()
    try box.write("a.json", #"{"layers": [{"shape": "formula", "r": "0.1", "echo": 10, "echoRate": 0.2}]}"#)
    let outcome = try box.run("phaseloop render a.json --loop --duration 1 --fps 2 --size 16x16 -o -")
    #expect(outcome.errors.contains("echoRate 0.2 becomes 1"))
  }

  @Test("a layer that only has axes does not join the fit")
  func onlyAxes() throws {
    let (graph, circle) = (
      #""y": "1000 + sin(x)", "fit": true"#, #""x": "cos(u)", "y": "sin(u)", "axes": true"#
    )
    #expect(
      try reach(ofLayers: #""y": "0", "axes": true"#, graph) == reach(ofLayers: graph + #", "axes": true"#))
    #expect(try reach(ofLayers: graph, circle) == reach(ofLayers: circle))
  }

  @Test("ribbons that turn are flat too")
  func flatRibbons() throws {
    let list = try drawList(
      layer: #""shape": "ribbons", "color": ["red", "blue"], "colorBy": "x", "rotation": "30*t""#)
    #expect(Set(list.items.filter { $0.form == .fill }.map { $0.paint.shading == .flat }) == [true])
  }
}

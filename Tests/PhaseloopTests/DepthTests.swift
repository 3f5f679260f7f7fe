import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopKit
import Testing

/// Widths along a stroke, dots and space. At 1080 by 1080, a unit of width is a pixel, and a unit of a curve is 540.
struct DepthTests {
  private func list(_ keys: String) throws -> DrawList {
    try drawList(layer: #""shape": "formula", "# + keys, width: 1080, height: 1080)
  }

  private func picture(_ keys: String) throws -> Picture { Picture(try list(keys)) }

  private func thickness(of picture: Picture, at x: Int) -> Double {
    (0..<1080).reduce(0) { $0 + picture.green(x, $1) }
  }

  @Test("the width follows its formula down to a point, with few samples or many", arguments: [2, 7, 900])
  func taper(steps: Int) throws {
    let picture = try picture(#""y": "0", "range": [0, 1], "steps": \#(steps), "lineWidth": "40*u""#)
    for x in [5, 13, 27, 100, 540, 1000] {
      #expect(abs(thickness(of: picture, at: x) - 40 * (Double(x) + 0.5) / 1080) < 0.06, "\(x)")
    }
  }

  @Test("a steep taper is the hull of its two discs")
  func cone() throws {
    let picture = try picture(
      #""x": "u/5.4", "y": "0", "range": [0, 1], "steps": 2, "lineWidth": "20 + 120*u""#)
    let (small, large, apart) = (10.0, 70.0, 100.0)
    let lean = asin((large - small) / apart)
    let area =
      (small + large) * apart * cos(lean) + small * small * (.pi / 2 - lean) + large * large
      * (.pi / 2 + lean)
    #expect(abs(picture.ink / area - 1) < 0.002)
  }

  @Test("alpha and colour follow their formulas")
  func shading() throws {
    let line = #""y": "0", "range": [0, 1], "lineWidth": 20, "#
    let faded = try picture(line + #""alpha": "u^2""#)
    let shifted = try picture(
      line + #""color": ["black", "white"], "colorBy": "copies", "colorShift": "u^2""#)
    for x in [100, 540, 900] {
      let expected = pow((Double(x) + 0.5) / 1080, 2)
      #expect(abs(faded.green(x, 540) - expected) < 0.02 && abs(shifted.green(x, 540) - expected) < 0.02)
    }
  }

  @Test("a dot has the area of its disc, however small", arguments: [0.5, 1, 2, 5, 30, 300])
  func dotArea(width: Double) throws {
    let dots = try picture(
      #""dots": true, "x": "0.601*u", "y": "0.013*u", "range": [-1, 1], "steps": 3, "lineWidth": \#(width)"#)
    #expect(abs(dots.ink / (3 * .pi * width * width / 4) - 1) < (width < 5 ? 0.08 : 0.005))
  }

  @Test("dots that overlap blend with each other")
  func overlap() throws {
    let keys = #""dots": true, "x": "0", "y": "0", "steps": 2, "lineWidth": 50, "alpha": 0.5"#
    #expect(abs(try picture(keys).green(540, 540) - 0.75) < 0.01)
    let faint =
      #""dots": true, "x": "0", "y": "0", "steps": 500, "lineWidth": 50, "alpha": 0.001, "blend": "add""#
    #expect(abs(try picture(faint).green(540, 540) - 0.5) < 0.02)
  }

  @Test(
    "a point is turned and projected as the manual says",
    arguments: [[0, 0, 1], [30, 0, 1], [0, 50, 2], [-70, 200, 1], [20, 40, 0]] as [[Double]])
  func projection(view: [Double]) throws {
    let (pitch, yaw) = (view[0] * .pi / 180, view[1] * .pi / 180)
    let (x, y, z) = (0.3, 0.4, 0.5)
    let front = z * cos(yaw) - x * sin(yaw)
    let turned = SIMD3(
      x * cos(yaw) + z * sin(yaw), y * cos(pitch) - front * sin(pitch), front * cos(pitch) + y * sin(pitch))
    let zoom = 1 / (1 - turned.z * view[2] / 3)
    let dot = try list(
      #""dots": true, "steps": 1, "x": "0.3", "y": "0.4", "z": "0.5", "lineWidth": 10, "alpha": "near", "#
        + #""pitch": \#(view[0]), "yaw": \#(view[1]), "perspective": \#(view[2])"#
    ).vertices[0]
    #expect(
      abs(Double(dot.x) - 540 * (1 + turned.x * zoom)) < 0.01
        && abs(Double(dot.y) - 540 * (1 - turned.y * zoom)) < 0.01)
    #expect(
      abs(Double(dot.girth) - 10 * zoom) < 1e-3 && abs(Double(dot.opacity) - (0.5 + turned.z / 2)) < 1e-5)
  }

  @Test(
    "the nearest dot lies on top, whichever sample or copy it is", arguments: ["steps", "copies"], [1, -1])
  func order(key: String, way: Int) throws {
    let count =
      key == "steps" ? #""steps": 5, "colorBy": "stroke""# : #""steps": 1, "copies": 5, "colorBy": "copies""#
    let dots = try picture(
      #""dots": true, "x": "0", "y": "0", "z": "\#(way)*(u + i)/9", "range": [0, 4], "lineWidth": 50, "color": ["red", "blue"], "#
        + count)
    #expect(dots[540, 540] == (way > 0 ? [0, 0, 255, 255] : [255, 0, 0, 255]))
  }

  @Test(
    "what passes behind the eye is cut, and does not come back upside down", arguments: ["true", "false"],
    [2, 301])
  func behindTheEye(isDotted: String, steps: Int) throws {
    let rail = try picture(
      #""dots": \#(isDotted), "x": "0.2", "y": "-0.2", "z": "u", "range": [-3, 9], "steps": \#(steps), "lineWidth": 8"#
    )
    #expect((0..<1080).allSatisfy { rail.green($0, $0) == 0 || $0 > 588 })
    #expect(rail.green(594, 594) == 1)
    if isDotted == "false" { #expect(rail.green(1079, 1079) == 1) }
  }

  @Test("the pen lifts where z jumps or has no value")
  func breaks() throws {
    func runs(_ z: String) throws -> Int {
      try list(#""x": "u", "y": "0.5", "z": "\#(z)", "range": [-0.9, 0.9]"#).vertices.split(
        whereSeparator: \.isGap
      ).count
    }
    #expect(try runs("sin(u)") == 1 && runs("floor(2*u)/4") == 4 && runs("sqrt(u^2 - 0.1)") == 2)
  }

  @Test("echoes keep their place in space, and are seen from where the layer is seen now")
  func echoes() throws {
    let rig = try Rig(
      layer:
        #""shape": "formula", "dots": true, "steps": 1, "x": "0", "y": "0", "z": "t", "yaw": "90*t", "perspective": 0, "echo": 0.9, "echoRate": 4"#
    )
    rig.run(1)
    let places = drawList(rig.stage).vertices.map { (Double($0.x) - 320) / 180 }
    #expect(places.count == 4 && zip(places, [0.25, 0.5, 0.75, 1]).allSatisfy { abs($0 - $1) < 1e-4 })
  }

  @Test("where a stroke crosses itself, the later part lies on top, with a soft edge, and is blended once")
  func crossing() throws {
    // A figure of eight that passes through the middle red at first, and blue later.
    let eight =
      #""x": "0.8*sin(u)", "y": "0.4*sin(2*u)", "range": [-1, 4.1416], "lineWidth": 60, "color": ["red", "red", "blue", "blue"]"#
    let solid = try picture(eight)
    let clear = try picture(eight + #", "alpha": 0.5"#)
    for step in -15...15 {
      #expect(solid[540 + step, 540 - step] == [0, 0, 255, 255])
      #expect(abs(clear[540 + step, 540][2] - 128) <= 1 && clear[540 + step, 540][0] == 0)
    }
    let edge = (15..<30).map { solid[540 + $0, 539 - $0 + 1] } + (15..<30).map { solid[541 + $0, 540 - $0] }
    #expect(edge.allSatisfy { abs($0[0] + $0[2] - 255) <= 2 } && edge.contains { (20..<235).contains($0[0]) })
  }

  @Test("an SVG has the same widths and dots", arguments: ["false", "true"])
  func svg(isDotted: String) throws {
    let box = try Sandbox()
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "formula", "dots": \#(isDotted), "x": "cos(u)", "y": "sin(2*u)/2", "z": "sin(u)", "range": [0, 5], "steps": 60, "yaw": 20, "lineWidth": "12*u", "color": ["red", "lime"]}]}"#
    )
    try box.run("phaseloop render a.json --size 640x360 -o a.svg && rsvg-convert a.svg -o a.png")
    let drawn = try box.decode("a.png", width: 640, height: 360)[0]
    #expect(drawn.meanDifference(from: try box.still("a.json", width: 640, height: 360)) < 0.15)
  }

  @Test("the library gives a width and an opacity for each point, and a stroke for each dot")
  func library() throws {
    func strokes(_ keys: String) throws -> [Visualizer.Stroke] {
      try Visualizer(
        json:
          #"{"layers": [{"shape": "formula", "y": "0", "range": [1, 3], "steps": 3, "lineWidth": "8*u", "alpha": "u/4"\#(keys)}]}"#
      ).frame(width: 1080, height: 1080).strokes
    }
    let line = try strokes("")[0]
    let dots = try strokes(#", "dots": true"#)
    for (index, width) in [8.0, 16, 24].enumerated() {
      #expect(abs(line.lineWidths[index] - width) < 1e-4 && abs(line.alphas[index] - width / 32) < 1e-6)
      #expect(abs(dots[index].lineWidth - width) < 1e-4 && abs(dots[index].alpha - width / 32) < 1e-6)
    }
  }

  @Test(
    "wild values draw something or nothing",
    arguments: ["0/0", "1/0", "-1/0", "1e300*u", "1/u", "tan(99*u)"], ["true", "false"])
  func wild(value: String, isDotted: String) throws {
    let box = try Sandbox()
    for key in ["z", "lineWidth", "alpha", "colorShift"] {
      try box.write(
        "a.json",
        #"{"flow": {}, "layers": [{"shape": "formula", "dots": \#(isDotted), "y": "sin(u)", "steps": 41, "pitch": 30, "fill": "under", "bend": 0.5, "\#(key)": "\#(value)"}], "trails": 0.1}"#
      )
      #expect(try box.still("a.json").bytes.count == 160 * 90 * 4)
      try box.run("phaseloop render a.json --force -o a.svg")
    }
  }

  @Test("noise on a plane is smooth, stays within 1, never stands still, and closes in a loop")
  func planeNoise() throws {
    let formula = try Formula("noise(2, x, 0.7*x - 3)")
    func row(at time: Seconds, loop: Seconds? = nil) -> [Double] {
      var variables = Variables()
      variables[.t] = time
      variables.loopLength = loop
      var values: [Double] = []
      FormulaSampler().evaluate(formula, at: (0..<2000).map { Double($0) / 100 }, variables, into: &values)
      return values
    }
    func distance(_ first: [Double], _ second: [Double]) -> Double {
      zip(first, second).reduce(0) { $0 + abs($1.0 - $1.1) } / 2000
    }
    let speeds = stride(from: 0, to: 8, by: 0.125).map { distance(row(at: $0), row(at: $0 + 0.01)) }
    #expect(try #require(speeds.min()) > 0.4 * #require(speeds.max()))
    let first = row(at: 1)
    #expect(first.allSatisfy { abs($0) < 1 } && first.contains { abs($0) > 0.5 })
    #expect(zip(first, first.dropFirst()).allSatisfy { abs($0 - $1) < 0.06 })
    #expect(distance(row(at: 1, loop: 7), row(at: 8, loop: 7)) < 1e-6)
  }
}

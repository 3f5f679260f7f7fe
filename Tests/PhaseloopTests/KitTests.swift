import Foundation
import PhaseloopKit
import Testing

/// Through the public API alone. Frames are 400×200, where a unit of length is 200/1080.
struct KitTests {
  private func strokes(of wave: Visualizer.Wave, after seconds: Double = 0.5) throws -> [Visualizer.Stroke] {
    var wave = wave
    wave.speed = 2
    var visualizer = try Visualizer([wave])
    visualizer.advance(by: seconds)
    return visualizer.frame(width: 400, height: 200).strokes
  }

  private func strokes(of visualizer: Visualizer) -> [Visualizer.Stroke] {
    visualizer.frame(width: 400, height: 200).strokes
  }

  private func height(of visualizer: Visualizer) -> Double {
    strokes(of: visualizer).flatMap(\.points).map { abs($0.y - 100) }.max() ?? 0
  }

  @Test("siri's waves have the heights, alphas and widths of its formula")
  func siri() throws {
    let waves = try strokes(of: .siri(amplitude: 0.8, frequency: 2, waves: 5))
    #expect(waves.count == 5)
    for (index, wave) in waves.enumerated() {
      let progress = 1 - Double(index) / 5
      let height = (100 - 1.5 * 200 / 1080) * (1.5 * progress - 0.8) * 0.8
      #expect(abs(wave.alpha - min(1, (2 * progress + 1) / 3)) < 1e-6)
      #expect(abs(wave.lineWidth * 1080 / 200 - (index == 0 ? 1.5 : 0.5)) < 1e-6)
      #expect(wave.points.last?.x == 400)
      for point in wave.points {
        let envelope = 1 - pow(point.x / 200 - 1, 2)
        #expect(abs(point.y - 100 - envelope * height * sin(4 * .pi * point.x / 400 - 1)) < 1e-3)
      }
    }
  }

  @Test("the tapered wave follows its envelope")
  func tapered() throws {
    let points = try strokes(of: .tapered(amplitude: 0.9, frequency: 5, taper: 2))[0].points
    #expect(points.count == 300)
    for (index, point) in points.enumerated() {
      let x = (Double(index) / 299 * 2 - 1) * 2 * Double.pi
      let y = 0.9 * sin(5 * x - 1) * pow(2 / (2 + pow(x, 4)), 2)
      #expect(hypot(point.x - Double(index) * 400 / 299, point.y - 100 + 100 * y) < 1e-3)
    }
  }

  @Test("the plot has a border, a marker at each sample, and a line that touches the frame")
  func plot() throws {
    let all = try strokes(of: .plot(frequency: 3, step: 0.25, span: 5))
    let ys = (0..<20).map { sin(0.75 * Double($0) - 1) }
    let low = try #require(ys.min())
    let high = try #require(ys.max())
    #expect(all.count == 22)
    #expect(all[21].color == .init(red: 1, green: 0, blue: 0))
    for (index, point) in all[21].points.enumerated() {
      let y = 200 - 200 * (ys[index] - low) / (high - low)
      #expect(hypot(point.x - 400 * Double(index) / 19, point.y - y) < 1e-3)
      #expect(all[index + 1].points == [point, point])
    }
  }

  @Test("the spirograph is a closed trochoid", arguments: [false, true])
  func roulette(isOutside: Bool) throws {
    let points = try strokes(of: .roulette(distance: 40, rollsOutside: isOutside), after: 0.1)[0].points
    let orbit: Double = isOutside ? 200 : 50
    let scale = (200 - 200 / 1080.0) / 2 / (orbit + 40)
    for (index, point) in points.enumerated() {
      let angle = 6 * Double.pi * Double(index) / Double(points.count - 1)
      let spin = orbit * angle / 75 + 0.2
      let x = orbit * cos(angle) + (isOutside ? -40 : 40) * cos(spin)
      let y = orbit * sin(angle) - 40 * sin(spin)
      #expect(hypot(point.x - 200 - scale * x, point.y - 100 - scale * y) < 1e-3)
    }
  }

  @Test("a closure is plotted at the present time, and breaks at its poles")
  func closure() throws {
    let line = try strokes(of: .function(over: 0...1, fit: false) { x, t in x * t })
    #expect(line.count == 1)
    #expect(line[0].points.allSatisfy { abs($0.y - (100 - $0.x / 8)) < 1e-3 })
    #expect(try strokes(of: .function(over: -6...6) { x, _ in tan(x) }).count == 5)
  }

  @Test("it gives the picture that the program does, also in a loop", arguments: ["siri", "bloom"])
  func sameEngine(name: String) throws {
    let box = try Sandbox()
    var visualizer = try Visualizer(named: name)
    func expectSame(as options: String) throws {
      try box.run(
        "phaseloop render \(name) \(options) --size 400x200 --force -o a.svg && sed -i '/<title>/d' a.svg")
      let paths = try [box.text("a.svg"), visualizer.frame(width: 400, height: 200).svg].map {
        $0.split(separator: "\n").compactMap { $0.split(separator: " d=").dropFirst().first }
      }
      #expect(!paths[0].isEmpty)
      #expect(paths[0].elementsEqual(paths[1]))
    }
    for _ in 0..<5 { visualizer.advance(by: 0.25) }
    try expectSame(as: "--at 1.25")
    try visualizer.closeLoop(seconds: 3)
    try expectSame(as: "--loop --duration 3")
  }

  @Test("a loop's end runs into its start, and a copy runs on by itself")
  func loop() throws {
    var visualizer = try Visualizer([.siri()])
    try visualizer.closeLoop(seconds: 1)
    let copy = visualizer
    let first = strokes(of: copy)
    visualizer.advance(by: 0.5)
    #expect(strokes(of: visualizer) != first)
    #expect(strokes(of: copy) == first)
    visualizer.advance(by: 0.5 - 1e-5)
    #expect(zip(strokes(of: visualizer)[0].points, first[0].points).allSatisfy { abs($0.y - $1.y) < 0.05 })
  }

  @Test("keys and dials are set at once, and the phase carries on")
  func setting() throws {
    var visualizer = try Visualizer(
      json:
        #"{"dials": {"tall": {"value": 1}}, "layers": [{"name": "a", "shape": "siri", "amplitude": "tall"}]}"#
    )
    visualizer.advance(by: 0.301)
    let before = strokes(of: visualizer)[0].points
    let full = height(of: visualizer)
    try visualizer.set("tall", to: 0.5)
    #expect(abs(height(of: visualizer) / full - 0.5) < 1e-4)
    try visualizer.set("a.amplitude", to: 1)
    try visualizer.set("color", to: "lime")
    #expect(strokes(of: visualizer)[0].points == before)
    #expect(strokes(of: visualizer)[0].color == .init(red: 0, green: 1, blue: 0))
  }

  @Test("a level or samples move the wave")
  func sound() throws {
    var visualizer = try Visualizer(named: "siri")
    visualizer.hear(level: 0)
    #expect(height(of: visualizer) < 2)
    visualizer.hear(level: 0.8)
    #expect(height(of: visualizer) > 30)
    try visualizer.hear(samples: (0..<44_100).map { sin(Float($0) / 16) / 2 }, rate: 44_100)
    visualizer.advance(by: 0.9)
    #expect(height(of: visualizer) > 30)
    visualizer.advance(by: 1.5)
    #expect(height(of: visualizer) < 2)
  }

  @Test("bad input is a typed error or does nothing, and never traps")
  func badInput() throws {
    #expect(throws: Visualizer.Failure.unknownScene(#"no scene is named "sirri"; did you mean "siri"?"#)) {
      try Visualizer(named: "sirri")
    }
    #expect(refusal { try Visualizer(json: "{") }.contains("scene:1:2"))
    #expect(refusal { try Visualizer([]) }.contains("at least 1"))
    for number in [Double.nan, .infinity, -.infinity, -1e308, 1e308, 0, .leastNonzeroMagnitude, -1] {
      var visualizer = try Visualizer([.siri(), .function(over: 0...1) { _, _ in number }])
      try? visualizer.set("lineWidth", to: number)
      try? visualizer.set("waves", to: number)
      try? visualizer.hear(samples: [Float(number), 1], rate: 8000)
      #expect(refusal { try visualizer.hear(samples: [], rate: number) }.contains("limits"))
      #expect(refusal { try visualizer.closeLoop(seconds: number) }.contains("limits"))
      visualizer.hear(level: number)
      visualizer.advance(by: number)
      _ = try? Visualizer([
        .roulette(innerRadius: .min, distance: number), .function(over: 0...1) { x, _ in x },
      ])
      for frame in [visualizer.frame(width: number, height: 9), visualizer.frame(width: 400, height: 200)] {
        #expect(frame.strokes.flatMap(\.points).allSatisfy { $0.x.isFinite && $0.y.isFinite })
        #expect(frame.svg.hasSuffix("</svg>\n"))
      }
    }
  }

  private var tone: [Float] { (0..<4800).map { sin(Float($0) * .pi / 24) / 2 } }

  @Test(
    "sound that comes faster than time is caught up with, and a loop keeps none", arguments: [false, true])
  func lateSound(isLooping: Bool) throws {
    var visualizer = try Visualizer(named: "siri")
    if isLooping { try visualizer.closeLoop(seconds: 2) }
    for _ in 0..<200 {
      try visualizer.hear(samples: tone)
      visualizer.advance(by: 0.05)
    }
    visualizer.leaveLoop()
    try visualizer.hear(samples: [0])
    #expect(height(of: visualizer) > 30)
    visualizer.advance(by: 1.5)
    #expect(height(of: visualizer) < 2)
  }

  @Test("sound that is queued in pieces before time moves is all heard")
  func queuedAhead() throws {
    var visualizer = try Visualizer(named: "siri")
    for _ in 0..<50 { try visualizer.hear(samples: tone) }
    visualizer.advance(by: 4.9)
    #expect(height(of: visualizer) > 30)
  }

  @Test("dials are listed and read, and the tempo is set, also in a loop", arguments: [false, true])
  func dialsAndTempo(isLooping: Bool) throws {
    var visualizer = try Visualizer(
      json:
        #"{"dials": {"Tall": {"value": 1, "range": [0, 2]}, "count": {"value": "beats"}}, "layers": [{"shape": "siri"}]}"#
    )
    if isLooping { try visualizer.closeLoop(seconds: 8) }
    try visualizer.set("tall", to: 0.5)
    try visualizer.setTempo(90)
    visualizer.advance(by: 2)
    #expect(visualizer.dials.map(\.name) == ["Tall", "count"])
    #expect(visualizer.dials[0].range == 0...2)
    #expect(visualizer.dials[0].value == 0.5)
    #expect(abs(try visualizer.value(of: "count") - 3) < 1e-4)
    #expect(try visualizer.value(of: "0.waves") == 6)
    #expect(visualizer.tempo == 90)
    #expect(refusal { try visualizer.value(of: "tal") }.contains("did you mean"))
    #expect(refusal { try visualizer.setTempo(.nan) }.contains("limits"))
  }

  @Test("leaving a loop carries on from its picture")
  func leaving() throws {
    var visualizer = try Visualizer([.siri()])
    try visualizer.closeLoop(seconds: 1)
    visualizer.advance(by: 3.25)
    let before = strokes(of: visualizer)
    visualizer.leaveLoop()
    #expect(!visualizer.isLooping)
    #expect(strokes(of: visualizer).map(\.points) == before.map(\.points))
    visualizer.advance(by: 1)
    // The loop had trimmed the speed from 9 to one turn a second.
    var plain = try Visualizer([.siri()])
    plain.advance(by: (.pi / 2 + 9) / 9)
    #expect(
      zip(strokes(of: visualizer)[0].points, strokes(of: plain)[0].points).allSatisfy {
        abs($0.y - $1.y) < 1e-3
      })
  }
}

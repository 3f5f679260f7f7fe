import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// The names that formulas have, and room for more.
struct LanguageTests {
  /// The alpha of each stroke after a second and a quarter, which is half way through a beat.
  private func alphas(_ members: String, layer: String) throws -> [Double] {
    var mixer = SceneMixer(
      Stage(try scene(#"{\#(members) "layers": [{"shape": "formula", "y": "0", \#(layer)}]}"#)))
    for _ in 0..<150 { mixer.step() }
    return drawList(mixer).items.map { Double($0.paint.alpha) }
  }

  @Test(
    "a scene's own name wins over a built-in one, and leaves the other built-in names as they are",
    arguments: [
      ("", "drive", 0.6), ("", "hit", 0.6 / 8), (#""let": {"drive": "0.2"},"#, "drive + hit", 0.2 + 0.6 / 8),
      (#""dials": {"Level": {"value": 0.3}},"#, "level", 0.3),
      (#""let": {"t": "0.1", "pi": "0.2"},"#, "t + pi", 0.3),
      (#""dials": {"listening": {"value": 1}},"#, "drive", 0.6),
      (#""let": {"sin": "0.5"},"#, "sin(sin)", sin(0.5)),
      (#""dials": {"beats": {"value": "beats/10"}},"#, "beats", 0.25),
    ] as [(String, String, Double)])
  func ownNames(members: String, formula: String, value: Double) throws {
    #expect(abs(try alphas(members, layer: #""alpha": "\#(formula)""#)[0] - value) < 1e-6)
  }

  @Test("a released scene's dials are reached by their names, whatever keys have come since")
  func releasedDials() throws {
    let path = repository + "/Tests/Fixtures/v1-own-names.json"
    let box = try Sandbox()
    for dial in try Library().open(path).first.scene.dials {
      let changed = try String(contentsOfFile: path, encoding: .utf8).replacing(
        try Regex(#""\#(dial.key)": \{ "value": [^,}]*"#), with: #""\#(dial.key)": { "value": 0.55"#)
      try box.write("changed.json", changed)
      #expect(
        try box.still("'\(path)' --at 1 --set \(dial.key)=0.55") == box.still("changed.json --at 1"),
        "\(dial.key)")
    }
  }

  @Test(
    "in an echo, now() has the present time, beat and phase, and keeps the echo's age",
    arguments: [
      ("t", 1.25), ("beats", 2.5), ("phase", 2.5 + 0.5), ("pulse(1)", 0.125), ("lfo(5)", 1), ("slow", 0.125),
      ("hit", 0.075),
    ] as [(String, Double)])
  func now(inside: String, value: Double) throws {
    let drawn = try alphas(
      #""dials": {"slow": {"value": "t/10"}},"#,
      layer: #""echo": 1, "echoRate": 2, "speed": 2, "phase": 0.5, "alpha": "now(\#(inside) + age)/10""#)
    // The echoes of 0.5 s and 1 s, and the layer itself.
    #expect(drawn.count == 3)
    for (alpha, age) in zip(drawn, [0.75, 0.25, 0]) { #expect(abs(alpha - (value + age) / 10) < 1e-6) }
  }

  @Test("now() gives every sample of an echo's curve its present value, and still breaks it at a jump")
  func nowOverSamples() throws {
    var mixer = SceneMixer(
      Stage(
        try scene(
          #"{"layers": [{"shape": "formula", "y": "now(0.3*floor(x + t))", "echo": 1, "echoRate": 2}]}"#)))
    for _ in 0..<150 { mixer.step() }
    let list = drawList(mixer)
    let curves = list.items.map { Array(list.vertices[$0.vertices]) }
    #expect(curves[0] == curves[2])
    #expect(curves[0].count(where: \.isGap) == 13)
  }

  @Test("in a plot, a newer name of the language is still a free one")
  func plots() throws {
    let json = try Plot(["drive*x + drop + now"], range: nil).json.compact
    #expect(try scene(json).dials.map(\.key) == ["drive", "drop", "now"])
  }

  @Test("a take's sound may have more meters than are known")
  func furtherMeters() throws {
    let box = try Sandbox()
    let path = repository + "/Tests/Fixtures/v2.take"
    let longer = try String(contentsOfFile: path, encoding: .utf8).replacing(
      try Regex(#"(?:"sound": ?")[^"]+"#)
    ) {
      let stored = String($0.0.split(separator: "\"").last ?? "")
      return "\"sound\":\""
        + ((Data(base64Encoded: stored) ?? Data()) + Data(count: 20)).base64EncodedString()
    }
    try box.write("longer.take", longer)
    #expect(longer.utf8.count > (try Data(contentsOf: URL(fileURLWithPath: path)).count))
    #expect(try box.still("longer.take --at 0.9") == box.still("'\(path)' --at 0.9"))
  }

  @Test(
    "a shape ignores just the keys that it says, and check warns of those", arguments: allShapes.map(\.name))
  func ignoredKeys(name: String) throws {
    let box = try Sandbox()
    try box.run("phaseloop render ring --size 16x16 -o a.png")
    let own =
      ["formula": #","y": "sin(x)""#, "text": #","text": "Hi""#, "image": #","file": "a.png""#][name] ?? ""
    let base =
      #"{"layers": [{"shape": "\#(name)"\#(own)\#(["scope", "spectrum"].contains(name) ? #","idle": 1"# : "")"#
    try box.write("plain.json", base + "}]}")
    let plain = try box.still("plain.json --at 0.5")
    for (key, value) in [("lineWidth", "30"), ("fade", "0.5"), ("fill", #""under""#)] {
      try box.write("a.json", base + #", "\#(key)": \#(value)}]}"#)
      let isIgnored = try box.still("a.json --at 0.5") == plain
      #expect(
        try box.run("phaseloop check a.json").errors.contains("layers[0].\(key)") == isIgnored, "\(key)")
    }
  }
}

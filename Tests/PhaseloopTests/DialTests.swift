import PhaseloopEngine
import Testing

struct DialTests {
  private static let text: String = """
    {"dials": {"Grow": {"value": 0.2, "range": [0, 2]}}, "let": {"twice": "2*tall", "tall": "grow + 0.1"},
     "controls": {"leftX": "grow", "leftY": {"key": "lineWidth", "range": [2, 6]}},
     "layers": [{"shape": "formula", "y": "0", "lineWidth": 2, "alpha": "twice"}]}
    """

  /// Lets that each use the one before twice.
  private static let doublings: String = (1...40).map { #""a\#($0)": "a\#($0 - 1)*a\#($0 - 1)""# }.joined(
    separator: ",")

  private func alpha(_ stage: Stage) -> Double { Double(drawList(stage).items[0].paint.alpha) }

  @Test("a dial is read through lets, moved by its stick, first in the panel, saved, and replayed")
  func dial() throws {
    let rig = try Rig(scene: Self.text)
    try rig.record()
    #expect(abs(alpha(rig.stage) - 0.6) < 1e-6)
    rig.push("leftx", for: 0.05)
    #expect(abs(alpha(rig.stage) - 0.8) < 1e-4)
    for key in ["tab", "left"] {
      rig.tap(key)
      rig.tick()
    }
    #expect(rig.value("Grow", of: nil) < 0.299)
    try rig.save(to: "mine.json")
    #expect(abs(alpha(try Rig("mine.json", in: rig.box).stage) - alpha(rig.stage)) < 1e-5)
    #expect(alpha(try endOf(try rig.take()).stage) == alpha(rig.stage))
  }

  @Test("--set takes a number or a formula for it, and mutate moves it far, within its range")
  func setting() throws {
    let rig = try Rig(scene: Self.text)
    for (value, green) in [("0.15", 0.5), ("0.3*pulse(1)", 0.8)] {
      let picture = try rig.box.still("mine.json --set lineWidth=2000 --set 'grow=\(value)'")
      #expect(abs(picture.green(80, 45) - green) < 0.005)
    }
    for _ in 0..<10 {
      let before = rig.value("Grow", of: nil)
      rig.tap("m")
      rig.run(1.5)
      #expect((0...2).contains(rig.value("Grow", of: nil)))
      #expect(abs(rig.value("Grow", of: nil) - before) > 0.49)
    }
  }

  @Test("a scene can narrow what a stick covers")
  func narrowing() throws {
    let rig = try Rig(scene: Self.text)
    rig.push("lefty", -1, for: 0.5)
    #expect(abs(rig.value("lineWidth") - 2 * (6 / 2.0).squareRoot()) < 1e-3)
    rig.push("lefty", -1, for: 2)
    #expect(abs(rig.value("lineWidth") - 6) < 1e-6)
  }

  @Test(
    "comparisons give 1 or 0, and bind more loosely than sums",
    arguments: [
      ("1 + 1 < 3", 1.0), ("2 <= 2", 1), ("2 > 2", 0), ("2 >= 1 + 1", 1), ("1 == 2", 0), ("1 != 2", 1),
      ("if(2 > 1, 5, 0/0)", 5), ("if(0, 5, 7)", 7),
    ])
  func comparisons(text: String, value: Double) throws {
    #expect(try Formula(text).value(Variables()) == value)
  }

  @Test(
    "a bad dial or let is refused with its cause",
    arguments: [
      (#""let": {"a": "b + 1", "b": "2*a"}"#, "cycle: a → b → a"), (#""let": {"a": "1 +"}"#, "let.a"),
      (#""dials": {"a": {"value": 1}}, "let": {"A": "1"}"#, "already one of"),
      (#""dials": {"a": {"value": "hit"}}, "let": {"hit": "1"}"#, "scene's own"),
      (#""dials": {"my dial": {"value": 1}}"#, "use letters"),
      (#""dials": {"glow": {"value": 1}}"#, "key of every scene"), (#""dials": {"a": {}}"#, "is missing"),
      (#""dials": {"a": {"value": 1, "range": [1, 1]}}"#, "high above low"),
      (#""let": {"a": "age"}, "glow": "a""#, "cannot read"), (#""glow": "1 < 2 < 3""#, "do not chain"),
      (
        #""let": {"a0": "t", "# + doublings + "}",
        "4096 operations"
      ),
    ] as [(String, String)])
  func refusals(members: String, words: String) {
    let message = refusal { try scene("{\(members), \"layers\": [{\"shape\": \"siri\"}]}") }
    #expect(message.contains(words), "\(message)")
  }
}

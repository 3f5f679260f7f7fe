import PhaseloopBase
import PhaseloopEngine
import Testing

struct PlotCommandTests {
  private func scene(_ typed: String..., range: String? = nil) throws -> Scene {
    try Scene(reading: Field(try Plot(typed, range: range).json, source: "plot")) { $0 }
  }

  /// The numbers along the y axis.
  private func heights(_ arguments: String) throws -> [Double] {
    let box = try Sandbox()
    let lines = try box.run("phaseloop plot \(arguments) -o a.svg && cat a.svg").output.split(separator: "\n")
    return lines.compactMap { (line: Substring) in
      let matrix = line.split(separator: "matrix(").last?.split(separator: " ")
      guard let text = line.split(separator: "\"none\">").last?.prefix(while: { $0 != "<" }),
        let left = matrix?.dropFirst(4).first.flatMap({ Double($0) }), left < 165
      else { return nil }
      return Double(String(text.map { $0 == "−" ? "-" : $0 }))
    }
  }

  @Test(
    "maths is read as people type it",
    arguments: [
      ("y = 2x", 1.0), ("f(x)=x²+x⁻¹", 2.25), ("2πx", 3.141_593), ("-x^2", -0.25), ("3(x+1)(x−1)", -2.25),
      ("sin 2x", 0.841_471), ("sin²x + cos^2(x)", 1), ("2sinxcosx", 0.841_471), ("x sin(πx)", 0.5),
      ("|x-|2x+1||", 1.5),
      ("√x", 0.707_107), ("e^-x**2", 0.778_801), ("2eˣ", 3.297_443), ("1e-1x", 0.05), ("6×X÷[1+1]", 1.5),
      ("sin⁻¹x", 0.523_599), ("log10(200x)", 2), ("sec(x)", 1.139_494), ("max(x, 2x)", 1), ("1/2x", 0.25),
      ("sin 2(x+1)", 0.141_120), ("sin x (x+1)", 0.719_138), ("coth x", 2.163_953),
      ("sinh⁻¹x", 0.481_212), ("tanh^-1(x)", 0.549_306), ("tg x", 0.546_302), ("e⁻²ˣ", 0.367_879),
      ("½∛(16x)", 1),
    ] as [(String, Double)])
  func typing(text: String, expected: Double) throws {
    var variables = Variables()
    variables[.sample] = 0.5
    #expect(abs(try scene(text).formulas[0].value(variables) - expected) < 1e-6)
  }

  @Test(
    "what is unclear is refused with its place",
    arguments: [
      ("sine(x)", "did you mean \"sin\""), ("x2", "column 2"), ("x^2 + y^2 = 1", "only y as a function of x"),
      ("1,5x", "decimal point"), ("(x", "expected )"), ("", "expected a value"), ("x!", "no meaning"),
      ("erf x", "unknown function"), ("log3(x)", "another base"), ("cot⁻¹x", "reciprocal"),
    ])
  func refusals(text: String, words: String) {
    #expect(refusal { try scene(text) }.contains(words), "\(refusal { try scene(text) })")
  }

  @Test("free letters are dials on the sticks, and t moves")
  func dials() throws {
    #expect(try scene("A sin(ax + n)", "k x").dials.map(\.key) == ["A", "a_", "n_", "k"])
    let rig = try Rig(scene: try Plot(["a*sin(k*x - t)"], range: nil).json.compact)
    let first = drawList(rig.stage)
    rig.run(0.5)
    #expect(drawList(rig.stage) != first)
    rig.push("leftx", for: 0.2)
    #expect(rig.value("k", of: nil) > 1.5)
    #expect(rig.value("a", of: nil) == 1)
  }

  @Test(
    "the ticks are round and cover the values, and a pole does not ruin the fit",
    arguments: [
      ("'x^2'", 0.0, 40.0), ("'exp(x)'", 0, 500), ("'1000*sin(x)/x'", -200, 1000), ("'sqrt(1-x^2)'", 0, 1),
      ("'tan(x)'", -6, 6), ("'1/x'", -6, 6), ("x 3x --range 0,10", 0, 30), ("-x --range 1e-9:2e-6", -2e-6, 0),
      ("4", 2, 6), ("1/x --range 0,10", 0, 6), ("'cot x'", -8, 8), ("'ln x' --range 0,10", -3, 2),
      ("'exp(-900x²)'", 0, 1),
    ] as [(String, Double, Double)])
  func fitting(arguments: String, low: Double, high: Double) throws {
    let ticks = try heights(arguments)
    #expect(ticks.first == low, "\(ticks)")
    #expect(ticks.last == high, "\(ticks)")
  }

  @Test("a plot has a legend, opens in the window, and is saved as a scene that draws the same")
  func saving() throws {
    let box = try Sandbox()
    let functions = "'x<1' '-cos x' --range -2..pi"
    try box.run("phaseloop plot \(functions) -o a.svg && phaseloop plot \(functions) -o a.json")
    #expect(try box.text("a.svg").contains(">x&lt;1</text>"))
    try box.run("SDL_VIDEODRIVER=dummy phaseloop plot \(functions) --quit-after 0 --save b.json")
    for name in ["a", "b"] {
      try box.run("phaseloop render \(name).json --force -o c.svg && cmp a.svg c.svg")
    }
    #expect(try box.attempt("phaseloop plot x --loop").errors.contains("needs -o"))
  }

  @Test("a scene that was saved as \"plot\" still opens by that name")
  func savedName() throws {
    let box = try Sandbox()
    #expect(try box.attempt("phaseloop plot").status == 2)
    try box.write("data/phaseloop/scenes/plot.json", #"{"name": "Mine", "layers": [{"shape": "siri"}]}"#)
    try box.run("SDL_VIDEODRIVER=dummy phaseloop plot --quit-after 0 --save a.json")
    #expect(try box.text("a.json").contains("Mine"))
  }
}

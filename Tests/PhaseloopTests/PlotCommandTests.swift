import PhaseloopBase
import PhaseloopEngine
import Testing

struct PlotCommandTests {
  private func scene(_ typed: String..., range: String? = nil) throws -> Scene {
    try Scene(reading: Field(try Plot(typed, range: range).json, source: "plot"))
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
      ("½∛(16x)", 1), ("arcsinh x", 0.481_212), ("artanh x", 0.549_306), ("arccot x", 1.107_149),
      ("cot⁻¹x", 1.107_149), ("asech x", 1.316_958), ("1E-1x", 0.05), ("1e−1x", 0.05), ("E^x", 1.648_721),
      ("𝑦 = 2𝜋𝑥", 3.141_593), ("τx", 3.141_593), ("2ˣ⁻¹", 0.707_107), ("2ˣ⁺¹", 2.828_427), ("e²ˣ⁻¹", 1),
      ("xe⁻ᵗ", 0.5), ("x != 1", 1), ("Atan2(x, 1)", 0.463_648),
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
      ("erf x", "unknown function"), ("log3(x)", "another base"), ("exp⁻¹x", "reciprocal"),
      ("sine x", "unknown function"), ("sh x", "unknown function"), ("Si(x)", "unknown function"),
      ("xⁿ", "column 2: write this power"), ("eᵏˣ", "write this power"), ("e⁻ˣ²", "write this power"),
      ("Asin(kx)", "A sin or arcsin"), ("Acosh x", "A cosh or arccosh"),
      ("ASin(x)", "two meanings"), ("xAsin(x)", "two meanings"), ("x¹ᐟ²", "write this power"),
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
      ("'exp(-900x²)'", 0, 1), ("'sin(300x)'", -1, 1), ("'sin(120pi x)' --range 0,20", -1, 1),
      ("'(1-cos x)/x^2'", 0, 0.5), ("'sin²x+cos²x-1'", -1, 1), ("'csc²x-cot²x'", 0.6, 1.4),
      ("'exp(-1e5(x-1)²)'", 0, 1),
    ] as [(String, Double, Double)])
  func fitting(arguments: String, low: Double, high: Double) throws {
    let ticks = try heights(arguments)
    #expect(ticks.first == low, "\(ticks)")
    #expect(ticks.last == high, "\(ticks)")
  }

  @Test(
    "near 0/0, no point is drawn that rounding has moved",
    arguments: [
      "(1-cos x)/x^2", "(x-sin x)/x^3", "(e^x-1-x)/x^2", "(sqrt(1+x^2)-1)x^-2", "(cos x-1+x^2/2)/x^4",
    ])
  func cancelling(text: String) throws {
    let curve = try #require(
      drawList(Stage(try scene(text, range: "-1,1")), width: 1280, height: 720).vertices.split { $0.isGap }
        .max { $0.count < $1.count })
    #expect(
      curve.count > 100
        && zip(curve, curve.dropFirst()).allSatisfy { abs($0.y - $1.y) < 6 || abs($0.x - $1.x) > 20 })
  }

  @Test(
    "what cannot be drawn truly gets a warning",
    arguments: [
      ("x^(1/3)", "cbrt"), ("(x-1)^0.4", "cbrt"), ("sin(1e5 x)", "too fast"), ("sin θ", "the variable is x"),
      ("(1e15 + x/9) - 1e15", "rounding"),
      ("x^0.5", ""), ("tan x", ""), ("floor x", ""), ("sin(50x)/x", ""), ("abs(x)^(1/3)", ""),
      ("sin²x+cos²x-1", ""),
    ])
  func warnings(text: String, words: String) throws {
    let said = try Plot([text], range: nil).warnings.joined()
    #expect(words.isEmpty ? said.isEmpty : said.contains(words), "\(said)")
  }

  @Test(
    "inverse functions keep their digits over their whole domains, as Python's do",
    arguments: ["asinh", "acosh", "atanh"])
  func digits(name: String) throws {
    let points: [Double] = [-1e200, -1e9, -0.999_999_999_9, -1e-20, 1e-9, 0.5, 1.000_000_000_1, 1e200]
    let script =
      "import math\nfor x in \(points):\n  try: print(math.\(name)(x))\n  except ValueError: print(math.nan)"
    for (x, line) in zip(points, try Sandbox().run("python3 -c '\(script)'").output.split(separator: "\n")) {
      var variables = Variables()
      variables[.sample] = x
      let (ours, theirs) = (try scene(name + " x").formulas[0].value(variables), try #require(Double(line)))
      #expect(ours.isNaN && theirs.isNaN || abs(ours / theirs - 1) < 1e-14)
    }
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
}

import PhaseloopBase
import PhaseloopEngine
import Testing

struct FormulaTests {
  @Test("random formulas have the value that Python gives them, one at a time and over arrays")
  func againstPython() throws {
    let lines: [Substring] = try Sandbox().run("python3 '\(repository)/Tests/Tools/random-formulas.py'")
      .output.split(separator: "\n")
    var variables = Variables()
    let sampler = FormulaSampler()
    var results: [Double] = []
    variables[.t] = 2.3
    variables[.sample] = 0.7
    #expect(lines.count == 2000)
    for parts in lines.map({ $0.split(separator: "\t") }) {
      let formula = try Formula(String(parts[0]))
      let expected: Double = try #require(Double(parts[1]))
      sampler.evaluate(formula, at: Array(repeating: 0.7, count: 300), variables, into: &results)
      #expect(abs(formula.value(variables) - expected) < 1e-9 * max(1, abs(expected)), "\(parts[0])")
      #expect(abs(results[299] - expected) < 1e-5 * max(1, abs(expected)), "\(parts[0])")
    }
  }

  @Test(
    "noise over an array is the noise at each of its places, near the origin and far from it",
    arguments: ["noise(3, x, 0.3*x)", "swirlX(5, 1 - x, x)", "swirlY(2, x, 2)"], [1.0, 15, 1e4, 1e9])
  func noiseOverArrays(text: String, reach: Double) throws {
    let formula = try Formula(text)
    let places = (0..<333).map { reach * (Double($0) / 166 - 1) }
    var (variables, results) = (Variables(), [Double]())
    variables[.t] = 2.3
    FormulaSampler().evaluate(formula, at: places, variables, into: &results)
    #expect(results.contains { abs($0) > 0.2 })
    for (place, result) in zip(places, results) {
      variables[.sample] = place
      let single = formula.value(variables)
      try #require(abs(result - single) < 1e-4 || result.isNaN && single.isNaN)
    }
  }

  @Test("a sampler that keeps its work follows every change to what its formulas read")
  func keptWork() throws {
    let formulas = Formula.sharingWork(
      try ["sin(x + i)*t", "sin(x + i) + near*level", "t + i", "saw(3, x)*now(t + i)", "pulse(2)*x"].map {
        try Formula($0, in: .point)
      })
    let sampler = FormulaSampler()
    var random = SeededRandom(7, 1)
    var (variables, xs, nears, results) = (Variables(), [0.5], [0.5], [Double]())
    func whole(_ count: Int) -> Int { min(count - 1, Int(random.next(in: 0...Double(count)))) }
    for _ in 0..<2000 {
      switch whole(6) {
      case 0: xs = (0..<[1, 2, 2, 7, 1100][whole(5)]).map { _ in random.next(in: -3...3) }
      case 1: nears = []
      case 2: variables.isEcho.toggle()
      case 3: variables.loopLength = [nil, 4][whole(2)]
      default: variables[[.t, .i, .meter(.level), .beats][whole(4)]] = random.next(in: 0...9)
      }
      if nears.count != xs.count { nears = xs.map { _ in random.next(in: 0...1) } }
      let (t, i, chosen) = (variables[.t], variables[.i], whole(formulas.count))
      sampler.evaluate(formulas[chosen], at: xs, nears: nears, variables, into: &results)
      // This echo's present time is 0, and a loop of 4 s stretches a period of 3 s to fit.
      let (now, period) = (variables.isEcho ? 0 : t, variables.loopLength ?? 3)
      let expected = zip(xs, nears).map { (x: Double, near: Double) -> Double in
        switch chosen {
        case 0: sin(x + i) * t
        case 1: sin(x + i) + near * variables[.meter(.level)]
        case 2: t + i
        case 3: flooredRemainder(t / period + x, 1) * (now + i)
        default: pow(1 - flooredRemainder(variables[.beats] / 2, 1), 3) * x
        }
      }
      try #require(results.count == xs.count && zip(results, expected).allSatisfy { abs($0 - $1) < 1e-6 })
    }
  }

  @Test(
    "operators bind as documented",
    arguments: [
      ("-2^2", -4.0), ("2^3^2", 512), ("-1 % 3", 2), ("2^-1", 0.5), ("mix(2, 4, 0.25)", 2.5),
      ("clamp(5, 0, 2)", 2), ("SMOOTHSTEP(0, 2, 1)", 0.5),
    ])
  func precedence(text: String, value: Double) throws {
    #expect(try Formula(text).value(Variables()) == value)
  }

  @Test(
    "an error points at its column and suggests the name meant",
    arguments: [
      ("1 + lvel", "column 5", "\"level\""), ("sinn(t)", "column 1", "\"sin\""),
      ("2 t", "column 3", "operator"), ("0.5 sin(t)", "column 5", "before \"sin\""),
      ("(1 + 2", "column 7", "expected )"),
      ("1,5", "column 2", "decimal point"), ("min(1)", "column 1", "2 arguments"),
    ])
  func errors(text: String, column: String, cause: String) {
    let message: String = refusal { try Formula(text) }
    #expect(message.contains(column))
    #expect(message.contains(cause))
  }

  @Test("noise is smooth, bounded and not constant")
  func noise() throws {
    let formula = try Formula("noise(2, t/3)")
    var variables = Variables()
    let values: [Double] = (0..<5000).map { (step: Int) in
      variables[.t] = Double(step) / 100
      return formula.value(variables)
    }
    #expect(values.allSatisfy { abs($0) <= 1 })
    #expect(zip(values, values.dropFirst()).allSatisfy { abs($0 - $1) < 0.035 })
    #expect((values.max() ?? 0) - (values.min() ?? 0) > 1)
  }

  @Test(
    "what has no value is NaN, not a trap",
    arguments: ["0/0", "noise(0)", "lfo(0)", "1 % 0", "noise(1, 1/0)", "sqrt(-1)"])
  func undefined(text: String) throws { #expect(try Formula(text).value(Variables()).isNaN) }
}

import PhaseloopBase
import Testing

struct PlotTests {
  /// A graph from -6.2 to 6.2, in its own units.
  private func runs(of formula: String) throws -> [[SIMD2<Double>]] {
    let list = try drawList(layer: #""shape": "formula", "y": "\#(formula)", "range": [-6.2, 6.2]"#)
    return list.vertices.split(whereSeparator: \.isGap).map { (run: ArraySlice<Vertex>) in
      run.map { SIMD2((Double($0.x) / 320 - 1) * 6.2, 1 - Double($0.y) / 180) }
    }
  }

  @Test(
    "no line crosses a pole or a jump, however many or slight they are",
    arguments: [
      ("tan(20*x)", 0.157_079_632_679, 0.5), ("floor(x)/50", 1, 0), ("fract(10*x)", 0.1, 0),
      ("fract(300*x)", 0.003_333_333_333_3, 0), ("x/9 + 0.0001/(x - 1)", 99, 0.010_101_010_1),
      ("0.00001/x^2", 99, 0), ("0.001/(1 - cos(x))", 99, 0), ("if(x < 2, 0, 0.02)", 40, 0.05),
      ("x/9 + sign(sin(3*x))/50", 1.047_197_551_2, 0), ("log(abs(x))/99", 99, 0), ("atan2(x, -1)/99", 99, 0),
      ("saw(5, x)/9", 1, 0), ("mod(x, 0.7)/9", 0.7, 0),
    ] as [(String, Double, Double)])
  func breaks(formula: String, spacing: Double, offset: Double) throws {
    let runs = try runs(of: formula)
    #expect(runs.count > 1)
    for run in runs {
      let first = ((run[0].x + 1e-5) / spacing - offset).rounded(.down)
      let last = ((run[run.count - 1].x - 1e-5) / spacing - offset).rounded(.down)
      #expect(last <= first, "from \(run[0].x) to \(run[run.count - 1].x)")
    }
  }

  @Test(
    "a curve that only looks doubtful stays whole",
    arguments: [
      "sin(x)/x", "1/(x*x - 2*x + 1.01)", "sqrt(x*x)", "tanh(900*x)", "floor(x) + fract(x)",
      "if(x < 1, x, 1)",
      "abs(sin(9*x))^0.3", "random(x)/9",
    ])
  func whole(formula: String) throws {
    let runs = try runs(of: formula)
    #expect(runs[0][0].x < -6.19)
    // Where it has no value at one point, the two sides come within a fifth of a pixel.
    for (run, next) in zip(runs, runs.dropFirst()) {
      #expect(abs(next[0].x - run[run.count - 1].x) < 0.2 / 320 * 6.2)
    }
    #expect(runs.count <= 2)
  }

  @Test(
    "a curve reaches both edges of its domain",
    arguments: [
      ("sqrt(1 - x^2)", 1.0), ("(4 - x^2)^0.25", 2), ("acos(x^2)/2", 1), ("90*sqrt(0.0001 - x^2)", 0.01),
    ])
  func edges(formula: String, edge: Double) throws {
    let runs = try runs(of: formula)
    #expect(runs.count == 1)
    for end in [runs[0][0], runs[0][runs[0].count - 1]] {
      #expect(abs(abs(end.x) - edge) < 1e-3)
      #expect(abs(end.y) < 0.01)
    }
  }

  @Test("a pole that lies exactly on a sample is not crossed")
  func poleOnSample() throws {
    let list = try drawList(layer: #""shape": "formula", "y": "1/cos(x)", "steps": 1201"#)
    for run in list.vertices.split(whereSeparator: \.isGap) {
      #expect(Set(run.map { $0.y > 180 }).count == 1)
    }
  }

  @Test("a triangle wave keeps its corners")
  func triangle() throws {
    #expect(
      try !drawList(layer: #""shape": "formula", "y": "asin(cos(x))", "steps": 201"#).vertices.contains {
        $0.isGap
      })
  }

  @Test("both sides of a pole leave the picture, and a figure of eight meets in the middle")
  func farEnds() throws {
    for run in try runs(of: "0.01*tan(x)").dropFirst().dropLast() {
      #expect(run[0].y < -1)
      #expect(run[run.count - 1].y > 1)
    }
    let eight = try drawList(layer: #""shape": "formula", "r": "sqrt(cos(2*u))", "range": [1, 7.28]"#)
    for run in eight.vertices.split(whereSeparator: \.isGap) {
      #expect(
        [run[run.startIndex], run[run.endIndex - 1]].allSatisfy { hypot($0.x - 320, $0.y - 180) < 0.3 })
    }
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

private func demoScenes() throws -> [String] { try Library().openDemo().entries.map(\.name) }

struct SimulationTests {
  @Test("a stale entity is detected, and does not see its successor's components")
  func staleEntities() {
    var pool = EntityPool()
    var store = ComponentStore<Int>()
    let first: Entity = pool.create()
    let second: Entity = pool.create()
    store.set(1, for: first)
    store.set(2, for: second)
    store.remove(first)
    pool.destroy(first)
    let third: Entity = pool.create()
    store.set(3, for: third)
    #expect(third.index == first.index)
    #expect(!pool.contains(first))
    #expect([store[first], store[second], store[third]] == [nil, 2, 3])
  }

  @Test(
    "ten seconds are 1200 ticks at any refresh rate, in even steps despite jitter",
    arguments: [30.0, 60, 144])
  func rates(rate: Double) {
    var clock = FrameClock(now: 0, refreshRate: rate)
    var random = SeededRandom(seed: 1)
    for frame in 1...Int(10 * rate) {
      clock.advance(to: (Double(frame) + random.next(in: -0.3...0.3)) / rate)
      #expect(abs(clock.position - Double(frame) * 120 / rate) < 1e-6)
    }
  }

  @Test("a stall or a suspend moves time on by a quarter second")
  func stall() {
    var clock = FrameClock(now: 0, refreshRate: 60)
    clock.advance(to: 86_400)
    #expect(clock.position == 30)
  }

  @Test("phase is the integral of speed, so a change of speed makes no jump")
  func phase() throws {
    var stage = Stage(try scene(#"{"layers": [{"shape": "siri", "speed": "2*t"}]}"#))
    for _ in 0..<360 { stage.tick() }
    #expect(abs(stage.phases[0][0] - 9) < 1e-9)
    stage.setOffset(-6, of: ParameterID(layer: "0", key: "speed"))
    stage.tick()
    #expect(abs(stage.phases[0][0] - 9) < 1e-3)
  }

  @Test(
    "thirty days in, the demo's scenes move just as they did at the start", arguments: try demoScenes())
  func month(name: String) throws {
    // Without echoes, each vertex is the same point from one tick to the next.
    let scene = try Library(overrides: [try Override("echo=0") { $0 }]).open(name).entries[0].scene
    func steps(fromDay day: Int) -> [Float] {
      let phases: [[Double]] = scene.layers.map { _ in [Double(day) * 120_000 * tau] }
      var stage = Stage(scene, clock: day * 86_400 * Tick.rate * Stage.clockParts, phases: phases)
      let lists: [DrawList] = (0..<12).map { _ in
        stage.tick()
        return drawList(stage)
      }
      return zip(lists, lists.dropFirst()).map { (a: DrawList, b: DrawList) in
        zip(a.vertices, b.vertices).filter { !$0.isGap && !$1.isGap }.reduce(0) {
          $0 + abs($1.0.x - $1.1.x) + abs($1.0.y - $1.1.y)
        }
      }
    }
    // Noise differs after a month, so compare how evenly the picture moves rather than how far.
    func judder(_ steps: [Float]) -> Float {
      let bends = (2..<steps.count).map { (index: Int) -> Float in
        let expected: Float = 2 * steps[index - 1] - steps[index - 2]
        return abs(steps[index] - expected) / steps[index]
      }
      return bends.max() ?? .infinity
    }
    #expect(steps(fromDay: 30).allSatisfy { $0 > 0 })
    #expect(judder(steps(fromDay: 30)) < judder(steps(fromDay: 0)) + 0.03)
  }

  @Test("a reload keeps each layer's phase, by name")
  func reload() throws {
    var stage = Stage(
      try scene(
        #"{"layers": [{"name": "a", "shape": "siri", "speed": 120}, {"name": "b", "shape": "siri", "speed": 240}]}"#
      ))
    stage.tick()
    #expect(
      stage.reloaded(
        with: try scene(#"{"layers": [{"name": "b", "shape": "tapered"}, {"name": "a", "shape": "siri"}]}"#)
      ).phases == [[2], [1]])
  }

  @Test("saving folds offsets into numbers, and adds them to formulas")
  func saving() throws {
    var stage = Stage(try scene(#"{"layers": [{"shape": "siri", "amplitude": "lfo(4)"}]}"#))
    stage.setOffset(0.25, of: ParameterID(layer: "0", key: "amplitude"))
    stage.setOffset(1, of: ParameterID(layer: "0", key: "frequency"))
    #expect(stage.dialledScene().json.compact.contains(#""amplitude":"(lfo(4)) + 0.25","frequency":2.5"#))
  }

  @Test(
    "an edit leaves offsets with their own layer, wherever a newcomer goes",
    arguments: [
      (
        #"{"name": "a", "shape": "siri"}"#,
        #"{"name": "new", "shape": "siri"}, {"name": "a", "shape": "siri"}"#, "a"
      ),
      (#"{"shape": "siri", "waves": 3}"#, #"{"shape": "siri"}, {"shape": "siri", "waves": 3}"#, "1"),
      (#"{"shape": "siri"}"#, #"{"shape": "tapered"}, {"shape": "siri", "waves": 3}"#, "1"),
      (#"{"name": "a", "shape": "siri"}"#, #"{"shape": "tapered"}, {"name": "b", "shape": "siri"}"#, "b"),
    ])
  func insertion(before: String, after: String, layer: String) throws {
    var stage = Stage(try scene("{\"layers\": [\(before)]}"))
    stage.setOffset(0.25, of: ParameterID(layer: "0", key: "amplitude"))
    let edited = stage.reloaded(with: try scene("{\"layers\": [\(after)]}"))
    #expect(edited.offsets.map(\.id) == [ParameterID(layer: layer, key: "amplitude")])
  }
}

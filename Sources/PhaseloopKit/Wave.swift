import PhaseloopBase
import PhaseloopEngine

extension Visualizer {
  /// One layer of a scene, from typed values. Its other keys are reached with `set`, under the layer's index.
  public struct Wave: Sendable {
    /// Nil for the shape's own.
    public var color: Color?
    /// In 1/1080 of the frame's shorter side; nil for the shape's own.
    public var lineWidth: Double?
    /// Radians of phase a second; nil for the shape's own.
    public var speed: Double?
    private let members: [JSON.Member]
    private var function: Formula?

    private init(_ shape: String, _ keys: KeyValuePairs<String, JSON>) {
      members = [("shape", JSON(shape))] + keys
    }

    /// Layered waves, pinned at both ends. `frequency` counts cycles across the frame.
    public static func siri(amplitude: Double = 1, frequency: Double = 1.5, waves: Int = 6) -> Wave {
      Wave("siri", ["amplitude": JSON(amplitude), "frequency": JSON(frequency), "waves": JSON(waves)])
    }

    /// A sine that dies away toward both ends, under the envelope (K/(K + x⁴))^K, where K is `taper`.
    public static func tapered(amplitude: Double = 1, frequency: Double = 4, taper: Double = 1) -> Wave {
      Wave("tapered", ["amplitude": JSON(amplitude), "frequency": JSON(frequency), "taper": JSON(taper)])
    }

    /// A sine, sampled every `step` below `span`, with a marker at each sample and a border.
    public static func plot(frequency: Double = 4, step: Double = 0.05, span: Double = 5) -> Wave {
      Wave("plot", ["frequency": JSON(frequency), "step": JSON(step), "span": JSON(span)])
    }

    /// The spirograph: a pen at `distance` from the centre of a circle of `outerRadius`, which rolls around a
    /// fixed one of `innerRadius`.
    public static func roulette(
      innerRadius: Int = 125, outerRadius: Int = 75, distance: Double = 25, rollsOutside: Bool = false
    ) -> Wave {
      Wave(
        "roulette",
        [
          "innerRadius": JSON(innerRadius), "outerRadius": JSON(outerRadius), "distance": JSON(distance),
          "kind": JSON(rollsOutside ? "epi" : "hypo"),
        ])
    }

    /// The graph of a closure of x and of the time in seconds. It is fitted to the frame's height, or without
    /// `fit` runs from -1 at the bottom to 1 at the top. The line breaks at poles and where it has no value.
    public static func function(
      over range: ClosedRange<Double>, fit: Bool = true,
      _ y: @escaping @Sendable (_ x: Double, _ t: Double) -> Double
    ) -> Wave {
      var wave = Wave("formula", ["y": JSON("0"), "range": JSON(range), "fit": JSON(fit)])
      wave.function = Formula(function: y)
      return wave
    }

    static func scene(of waves: [Wave]) throws -> Scene {
      let layers = waves.map { (wave: Wave) in
        let style = JSON.members([
          "lineWidth": wave.lineWidth.map(JSON.init), "speed": wave.speed.map(JSON.init),
        ])
        return JSON(members: wave.members + style)
      }
      var scene = try Scene(reading: Field(.object(["layers": JSON(layers)]), source: "waves"))
      for (index, wave) in waves.enumerated() {
        if let function = wave.function {
          scene.set(scene.id(layer: index, key: "y"), to: .formula(function))
        }
        guard let color = wave.color else { continue }
        let channels = [color.red, color.green, color.blue, 1].map { Float($0.clamped(to: 0...1)) }
        scene.set(
          scene.id(layer: index, key: "color"), to: .colors([PhaseloopBase.Color(rgba: SIMD4(channels))]))
      }
      return scene
    }
  }
}

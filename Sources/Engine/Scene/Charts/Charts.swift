import PhaseloopBase

/// What the `formula` layers of one frame have in common: the heights that they are fitted to, and their legend.
struct Charts {
  struct Chart {
    var fit: RangeFit = RangeFit()
    var hasAxes: Bool = false
    var legend: Legend = Legend()
  }

  /// Each layer's first copy is fitted, and others up to so many in all, which bounds the work.
  private static let mostFitted: Int = 32

  /// The dials and their values, in words.
  private(set) var caption: String = ""
  private var plotter: FormulaPlotter = FormulaPlotter()
  private var charts: [[Double]: Chart] = [:]

  subscript(settings: Settings) -> Chart {
    get { charts[settings.numbers(Layer.frame)] ?? Chart() }
    set { charts[settings.numbers(Layer.frame)] = newValue }
  }

  /// Call it before a frame's layers are traced.
  mutating func prepare(_ stage: Stage, at fraction: Double, inputs: Inputs, variables: Variables) {
    charts.removeAll(keepingCapacity: true)
    let charted = zip(stage.scene.layers, stage.casts).filter { (layer: Layer, _: Stage.Cast) in
      layer.shape is FormulaShape
        && (layer.settings.flag(FormulaShape.fit) || layer.settings.flag(FormulaShape.axes))
    }
    guard !charted.isEmpty else { return }
    plotter.effort = CurveMender.effortPerFrame
    var own = variables.readings.dials
    for (index, dial) in stage.scene.dials.enumerated() where stage.scene.settings[dial]?.formula == nil {
      own[index] = stage.scene.settings.number(dial)
    }
    caption = stage.scene.dials.enumerated().map {
      "\($1.key.prefix { $0 != "_" }) = \(variables.readings.dials[$0].brief(2).withTrueMinus)"
    }.joined(separator: "     ")

    var values = Values()
    let fitted = charted.filter { $0.0.settings.flag(FormulaShape.fit) }.map(\.1.copies)
    let later = fitted.flatMap { $0.dropFirst() }.prefix(max(0, Self.mostFitted - fitted.count))
    for entity in fitted.compactMap(\.first) + later {
      values.load(entity, of: stage, at: fraction, inputs: inputs, variables: variables)
      guard let y = values.settings[FormulaShape.y]?.formula else { continue }
      if values.settings.flag(FormulaShape.axes) { self[values.settings].hasAxes = true }
      charts[values.settings.numbers(Layer.frame), default: Chart()].fit.include(
        y, over: FormulaShape.range(values), steps: Int(values[Wave.steps]), values.variables, dials: own,
        using: &plotter)
    }
    // A graph's axes take the scale of whatever is fitted to their frame.
    for (layer, _) in charted
    where layer.settings.flag(FormulaShape.axes) && FormulaShape().curve(layer.settings)?.isGraph == true {
      charts[layer.settings.numbers(Layer.frame)]?.hasAxes = true
    }
  }
}

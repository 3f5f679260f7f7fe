import PhaseloopBase

/// The parameters of one copy of a layer at one moment, with every formula worked out.
package struct Values {
  /// How much a full swell adds to each, as a share of it.
  private enum Swell {
    static let amplitude: Double = 0.45
    static let scale: Double = 0.08
    static let lineWidth: Double = 0.7
    static let alpha: Double = 0.6
  }

  private(set) var settings: Settings = Settings([])
  private(set) var variables: Variables = Variables()
  private var numbers: [Double] = []
  /// The keys that change from point to point, with what the controls do to them. Their plain values are neutral.
  private var pointKeys: [(index: Int, offset: Double, doublings: Double)] = []
  private var swell: Double = 0
  /// The second is for what an echo takes from the present.
  private let sheets: (own: Worksheet, present: Worksheet) = (Worksheet(), Worksheet())

  /// φ: the layer's `phase` plus what has accumulated.
  var phase: Double { variables[.phase] }

  subscript(parameter: Parameter) -> Double {
    get { numbers[settings.declaredIndex(of: parameter)] }
    set { numbers[settings.declaredIndex(of: parameter)] = newValue }
  }

  var variesByPoint: Bool { !pointKeys.isEmpty }

  /// The operations for each point.
  var pointCost: Int { pointKeys.reduce(0) { $0 + (settings.drives[$1.index].formula?.cost ?? 0) } }

  /// The formula of a key that changes from point to point.
  func pointFormula(_ parameter: Parameter) -> Formula? {
    guard variesByPoint, let formula = settings[parameter]?.formula else { return nil }
    return formula.variesByPoint ? formula : nil
  }

  /// Applies the controls to the results of such a formula.
  func move(_ results: inout [Double], of parameter: Parameter) {
    let index = settings.declaredIndex(of: parameter)
    guard let key = pointKeys.first(where: { $0.index == index }) else { return }
    let drive = settings.drives[index]
    for point in results.indices {
      results[point] = drive.moved(results[point], offset: key.offset, doublings: key.doublings)
    }
    guard parameter === Layer.alpha, swell > 0 else { return }
    for point in results.indices { results[point] = min(1, results[point] * (1 + Swell.alpha * swell)) }
  }

  func isFormula(_ parameter: Parameter) -> Bool { settings[parameter]?.formula != nil }

  /// Whether a formula or a control moves the layer across the picture.
  var isDrifting: Bool { moves(Layer.offsetX) || moves(Layer.offsetY) }

  private func moves(_ parameter: Parameter) -> Bool {
    isFormula(parameter) || self[parameter] != settings.number(parameter)
  }

  /// `inputs` and `variables` are those of the present, or for an echo those of its birth.
  mutating func load(
    _ entity: Entity, of stage: borrowing Stage, at fraction: Double, inputs: borrowing Inputs,
    variables: Variables
  ) {
    guard let copy = stage.world.copies[entity] else { return }
    settings = stage.scene.layers[copy.layer].settings
    self.variables = variables
    self.variables[.i] = Double(copy.index)
    self.variables[.n] = Double(copy.count)
    let firstSlot = stage.casts[copy.layer].firstSlot
    let offsets = inputs.offsets
    let firstRatio = firstSlot + offsets.count / 2
    func value(at index: Int) -> Double {
      let drive = settings.drives[index]
      return drive.moved(
        drive.result(on: sheets.own, &self.variables), offset: offsets[firstSlot + index],
        doublings: offsets[firstRatio + index])
    }

    let phaseIndex = settings.declaredIndex(of: Layer.phase)
    if variables.isEcho {
      let source = stage.casts[copy.layer].copies[copy.index]
      let drive = settings.drives[phaseIndex]
      let slot = firstSlot + phaseIndex
      var offset = drive.constant
      if drive.formula != nil {
        var present = self.variables.atPresent
        offset = drive.moved(drive.result(on: sheets.present, &present), offset: 0)
      }
      self.variables.present[.phase] =
        offset + stage.current.offsets[slot] + stage.phase(of: source, at: fraction)
    }
    self.variables[.phase] = value(at: phaseIndex) + stage.phase(of: entity, at: fraction)
    numbers.removeAll(keepingCapacity: true)
    numbers.append(contentsOf: settings.constants)
    // Most keys are plain numbers that nothing moves.
    for index in numbers.indices where offsets[firstSlot + index] != 0 || offsets[firstRatio + index] != 0 {
      if settings.drives[index].formula == nil { numbers[index] = value(at: index) }
    }
    pointKeys.removeAll(keepingCapacity: true)
    for index in settings.formulaIndices {
      if settings.drives[index].formula?.variesByPoint == true {
        pointKeys.append((index, offsets[firstSlot + index], offsets[firstRatio + index]))
      } else {
        numbers[index] = value(at: index)
      }
    }
    // The other keys that change from point to point have neutral defaults.
    if pointFormula(Layer.lineWidth) != nil { self[Layer.lineWidth] = 1 }
    if variables.isEcho { loadPresentCamera(of: stage, at: fraction, firstSlot: firstSlot) }
    swell(by: inputs.swell)
  }

  /// An echo keeps its place in space, and is seen from where its layer is seen now.
  private mutating func loadPresentCamera(of stage: borrowing Stage, at fraction: Double, firstSlot: Int) {
    var present = variables.atPresent
    for key in Camera.keys {
      let index = settings.declaredIndex(of: key)
      let drive = settings.drives[index]
      let offset = mix(
        stage.previous.offsets[firstSlot + index], stage.current.offsets[firstSlot + index], fraction)
      numbers[index] = drive.moved(drive.result(on: sheets.present, &present), offset: offset)
    }
  }

  /// The file's plain numbers, with defaults in place of formulas.
  mutating func loadConstants(of settings: Settings) {
    self.settings = settings
    numbers = settings.drives.map(\.constant)
  }

  private mutating func swell(by amount: Double) {
    swell = amount
    guard amount > 0 else { return }
    if let index = settings.index(of: Wave.amplitude) {
      numbers[index] *= 1 + Swell.amplitude * amount
    } else {
      self[Layer.scale] *= 1 + Swell.scale * amount
    }
    if let index = settings.index(of: SiriShape.secondaryLineWidth) {
      numbers[index] *= 1 + Swell.lineWidth * amount
    }
    self[Layer.lineWidth] *= 1 + Swell.lineWidth * amount
    self[Layer.alpha] = min(1, self[Layer.alpha] * (1 + Swell.alpha * amount))
  }
}

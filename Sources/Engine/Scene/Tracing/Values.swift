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
  // From the entity's components.
  private(set) var alpha: Double = 1
  private(set) var lineWidth: Double = 1
  private(set) var colorShift: Double = 0

  /// φ: the layer's `phase` plus what has accumulated.
  var phase: Double { variables[.phase] }

  subscript(parameter: Parameter) -> Double {
    get { numbers[settings.declaredIndex(of: parameter)] }
    set { numbers[settings.declaredIndex(of: parameter)] = newValue }
  }

  func isFormula(_ parameter: Parameter) -> Bool { settings[parameter]?.formula != nil }

  /// `inputs` and `variables` are those of the present, or for an echo those of its birth.
  mutating func load(
    _ entity: Entity, of stage: borrowing Stage, at fraction: Double, inputs: borrowing Inputs,
    variables: Variables
  ) {
    guard let copy = stage.world.copies[entity], let alpha = stage.world.alphas[entity]?.number,
      let lineWidth = stage.world.lineWidths[entity]?.number,
      let colorShift = stage.world.tints[entity]?.shift
    else { return }
    settings = stage.scene.layers[copy.layer].settings
    self.variables = variables
    self.variables[.i] = Double(copy.index)
    self.variables[.n] = Double(copy.count)
    let firstSlot = stage.casts[copy.layer].firstSlot
    let offsets = inputs.offsets
    func value(_ drive: Drive, slot: Int) -> Double {
      drive.value(offset: offsets[slot], doublings: offsets[slot + offsets.count / 2], self.variables)
    }

    let phaseIndex = settings.declaredIndex(of: Layer.phase)
    if variables.present != nil {
      let source = stage.casts[copy.layer].copies[copy.index]
      let drive = settings.drives[phaseIndex]
      let slot = firstSlot + phaseIndex
      let offset = drive.formula == nil ? drive.constant : drive.value(offset: 0, self.variables.atPresent)
      self.variables.present?.values[Variable.phase.rawValue] =
        offset + stage.current.offsets[slot] + stage.phase(of: source, at: fraction)
    }
    self.variables[.phase] =
      value(settings.drives[phaseIndex], slot: firstSlot + phaseIndex) + stage.phase(of: entity, at: fraction)
    self.alpha = value(alpha.drive, slot: alpha.slot)
    self.lineWidth = value(lineWidth.drive, slot: lineWidth.slot)
    self.colorShift = value(colorShift.drive, slot: colorShift.slot)
    numbers.removeAll(keepingCapacity: true)
    numbers.append(contentsOf: settings.constants)
    // Most keys are plain numbers that nothing moves.
    let half = offsets.count / 2
    for index in numbers.indices
    where offsets[firstSlot + index] != 0 || offsets[half + firstSlot + index] != 0 {
      if settings.drives[index].formula == nil {
        numbers[index] = value(settings.drives[index], slot: firstSlot + index)
      }
    }
    for index in settings.formulaIndices {
      let slot = firstSlot + index
      let isComponent = slot == alpha.slot || slot == lineWidth.slot || slot == colorShift.slot
      numbers[index] = isComponent ? .nan : value(settings.drives[index], slot: slot)
    }
    swell(by: inputs.swell)
  }

  /// The file's plain numbers, with defaults in place of formulas.
  mutating func loadConstants(of settings: Settings) {
    self.settings = settings
    numbers = settings.drives.map(\.constant)
  }

  private mutating func swell(by amount: Double) {
    guard amount > 0 else { return }
    if let index = settings.index(of: Wave.amplitude) {
      numbers[index] *= 1 + Swell.amplitude * amount
    } else {
      self[Layer.scale] *= 1 + Swell.scale * amount
    }
    if let index = settings.index(of: SiriShape.secondaryLineWidth) {
      numbers[index] *= 1 + Swell.lineWidth * amount
    }
    lineWidth *= 1 + Swell.lineWidth * amount
    alpha = min(1, alpha * (1 + Swell.alpha * amount))
  }
}

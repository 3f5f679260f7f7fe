import ECS
import Formula
import Numerics

/// The parameters of one copy of a layer at one moment, with every formula worked out.
package struct Values {
  private(set) var settings: Settings = Settings([])
  private(set) var variables: Variables = Variables()
  private var numbers: [Double] = []

  /// φ: the layer's `phase` plus what has accumulated.
  var phase: Double { variables[.phase] }

  subscript(parameter: Parameter) -> Double {
    get { settings.index(of: parameter).map { numbers[$0] } ?? 0 }
    set { if let index = settings.index(of: parameter) { numbers[index] = newValue } }
  }

  func isFormula(_ parameter: Parameter) -> Bool { settings[parameter]?.formula != nil }

  mutating func load(_ entity: Entity, of stage: borrowing Stage, at fraction: Double, aspect: Double) {
    guard let copy = stage.world[entity, Copy.self] else { return }
    settings = stage.scene.layers[copy.layer].settings
    variables = stage.variables(at: fraction)
    variables[.i] = Double(copy.index)
    variables[.n] = Double(copy.count)
    variables[.aspect] = aspect
    let firstSlot: Int = stage.firstSlots[copy.layer]
    let phaseIndex: Int = settings.index(of: Layer.phase) ?? 0
    let shift: Double = settings.number(
      at: phaseIndex, offset: stage.offset(inSlot: firstSlot + phaseIndex, at: fraction), variables)
    variables[.phase] = shift + stage.phase(of: entity, at: fraction)
    numbers.removeAll(keepingCapacity: true)
    for index in settings.parameters.indices {
      numbers.append(
        settings.number(at: index, offset: stage.offset(inSlot: firstSlot + index, at: fraction), variables))
    }
    swell(by: mix(stage.previous.swell, stage.current.swell, fraction))
  }

  /// The file's plain numbers, with defaults in place of formulas.
  mutating func loadConstants(of settings: Settings) {
    self.settings = settings
    numbers = settings.parameters.indices.map { (index: Int) in
      if case .number(let number) = settings[index]?.formula == nil
        ? settings[index] : settings.parameters[index].fallback
      {
        number
      } else {
        0
      }
    }
  }

  private mutating func swell(by amount: Double) {
    guard amount > 0 else { return }
    if settings.index(of: Wave.amplitude) != nil {
      self[Wave.amplitude] *= 1 + 0.45 * amount
    } else {
      self[Layer.scale] *= 1 + 0.08 * amount
    }
    self[Layer.lineWidth] *= 1 + 0.7 * amount
    self[SiriShape.secondaryLineWidth] *= 1 + 0.7 * amount
    self[Layer.alpha] = min(1, self[Layer.alpha] * (1 + 0.6 * amount))
  }
}

import GameLoop
import Numerics
import Scene

/// The panel's rows, and what the d-pad, arrows and mouse do to them. Row 0 chooses the layer.
package struct Panel {
  package var isOpen: Bool = false
  package var row: Int = 1
  private var arrows: SIMD2<Int> = .zero
  private var heldTicks: Int = 0

  package init() {}

  /// The keys of the rows after the first: each chosen shape's own, then the scene's, then the common ones.
  package static func keys(in scene: Scene, mapper: InputMapper) -> [String] {
    let own: [Parameter] = mapper.chosenLayers(in: scene).flatMap { scene.layers[$0].shape.parameters }
    let all: [Parameter] = own + Layer.commonParameters.prefix(4) + Scene.parameters + Layer.commonParameters
    var seen: Set<String> = []
    return all.filter { $0.motion != nil && seen.insert($0.key).inserted }.map(\.key)
  }

  package mutating func tick(arrows: SIMD2<Int>, mapper: inout InputMapper, on stage: Stage) {
    heldTicks = arrows == self.arrows ? heldTicks + 1 : 0
    self.arrows = arrows
    guard arrows != .zero else { return }
    let keys: [String] = Self.keys(in: stage.scene, mapper: mapper)
    let isStep: Bool = heldTicks == 0 || (heldTicks >= Tick.rate / 3 && heldTicks % (Tick.rate / 12) == 0)
    row = (min(row, keys.count) - (isStep ? arrows.y : 0) + keys.count + 1) % (keys.count + 1)
    guard arrows.x != 0 else { return }
    guard row > 0 else { return isStep ? mapper.chooseLayer(by: arrows.x, in: stage.scene) : () }

    let ids: [ParameterID] = mapper.ids(key: keys[row - 1], in: stage.scene)
    guard let step = ids.first.flatMap({ stage.scene.parameter(of: $0)?.motion?.step }) else {
      return mapper.move(
        ids, rate: Double(arrows.x) * mix(0.25, 1, ease(Double(heldTicks) / Double(Tick.rate))), on: stage)
    }
    guard isStep else { return }
    mapper.place(ids, on: stage) { [mapper] (reading: Reading) in
      let settled: Double =
        reading.value + mapper.destination(of: reading.id, on: stage) - stage.offset(of: reading.id)
      return ((settled / step).rounded() + Double(arrows.x)) * step
    }
  }

  /// Drags the current row's slider to `share` of its length.
  package func drag(to share: Double, mapper: inout InputMapper, on stage: Stage) {
    let keys: [String] = Self.keys(in: stage.scene, mapper: mapper)
    guard keys.indices.contains(row - 1) else { return }
    mapper.place(mapper.ids(key: keys[row - 1], in: stage.scene), on: stage) { (reading: Reading) in
      let value: Double = reading.range.lowerBound + reading.range.span * share
      return reading.motion.step.map { (value / $0).rounded() * $0 } ?? value
    }
  }
}

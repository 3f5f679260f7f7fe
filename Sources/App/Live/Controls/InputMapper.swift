import GameLoop
import Numerics
import Scene
import Show

/// Turns what the player asks for into commands: sticks into offsets, and buttons into glides.
package struct InputMapper {
  /// Full tilt crosses a range in this long.
  private static let crossing: Seconds = 2
  private static let axes: [StickAxis] = StickAxis.allCases

  /// The chosen layer; nil for all of them.
  package private(set) var selection: Int?
  /// The dial that the player moved in the last tick, if any.
  package private(set) var touched: ParameterID?
  private var glides: Glides = Glides()
  /// Whole-number dials that were moved, and which way. At rest they settle on a whole number.
  private var unsettled: [ParameterID: Double] = [:]
  private var ticksAtRest: Int = .max
  private var moved: [(id: ParameterID, offset: Double)] = []
  private var swell: Double = 0
  private var brake: Double = 0
  private var random: SeededRandom

  package init(seed: UInt64) { random = SeededRandom(seed: seed) }

  /// Drops what belonged to the last scene.
  package mutating func forgetScene() {
    selection = nil
    glides = Glides()
    unsettled = [:]
  }

  /// Emits this tick's commands, with whatever `move` and `place` were asked for since the last.
  package mutating func tick(_ intent: Intent, on stage: Stage, into commands: inout [Command]) {
    for axis in Self.axes where intent.sticks[axis.index] != 0 {
      move(ids(for: axis, in: stage.scene), rate: intent.sticks[axis.index], on: stage)
    }
    if intent.alpha != 0 { move(ids(key: Layer.alpha.key, in: stage.scene), rate: intent.alpha, on: stage) }

    touched = moved.first?.id
    if !moved.isEmpty && ticksAtRest > Tick.rate / 4 { glides.remember(stage) }
    ticksAtRest = moved.isEmpty ? min(ticksAtRest, Tick.rate) + 1 : 0
    settleWholeNumbers(on: stage)
    for (id, offset) in moved { commands.append(.offset(id, offset.quantized)) }
    moved.removeAll(keepingCapacity: true)
    glides.tick(into: &commands)

    swell = Self.follow(intent.swell, from: swell, rate: intent.swell > swell ? 0.25 : 0.06)
    brake = Self.follow(intent.slow, from: brake, rate: 0.2)
    if swell != stage.dialled.swell { commands.append(.swell(swell)) }
    if brake != stage.dialled.brake { commands.append(.brake(brake)) }
  }

  /// Takes up a swell or freeze that a take left on screen, so that it springs back instead of jumping.
  package mutating func takeOver(_ stage: Stage) {
    swell = stage.dialled.swell
    brake = stage.dialled.brake
  }

  // MARK: Choosing

  /// Steps through all layers, and then each one.
  package mutating func chooseLayer(by step: Int, in scene: Scene) {
    let count: Int = scene.layers.count + 1
    let next: Int = ((selection.map { $0 + 1 } ?? 0) + step + count) % count
    selection = next == 0 ? nil : next - 1
  }

  /// With no layer chosen, locked layers, text and images are left alone, unless there is nothing else.
  package func chosenLayers(in scene: Scene) -> [Int] {
    if let selection, selection < scene.layers.count { return [selection] }
    let waves: [Int] = scene.layers.indices.filter { !scene.layers[$0].isLocked }
    return waves.isEmpty ? Array(scene.layers.indices) : waves
  }

  /// The scene's own key, or that key on each chosen layer that has it.
  package func ids(key: String, in scene: Scene) -> [ParameterID] {
    if scene.settings.index(ofKey: key) != nil { return [ParameterID(layer: nil, key: key)] }
    return chosenLayers(in: scene).map { ParameterID(layer: $0, key: key) }.filter {
      scene.parameter(of: $0)?.motion != nil
    }
  }

  private func ids(for axis: StickAxis, in scene: Scene) -> [ParameterID] {
    if let target = scene.controls[axis],
      let bound = try? scene.resolve(target).filter({ selection == nil || $0.layer ?? selection == selection }
      ),
      !bound.isEmpty
    {
      return bound
    }
    return chosenLayers(in: scene).map { (layer: Int) in
      switch axis {
      case .leftX: ParameterID(layer: layer, key: scene.layers[layer].shape.stickX.key)
      case .leftY: ParameterID(layer: layer, key: scene.layers[layer].shape.stickY.key)
      case .rightX: ParameterID(layer: layer, key: Layer.speed.key)
      case .rightY: ParameterID(layer: layer, key: Layer.lineWidth.key)
      }
    }
  }

  // MARK: Moving

  /// Moves dials for one tick, at `rate` times the speed of a full tilt.
  package mutating func move(_ ids: [ParameterID], rate: Double, on stage: Stage) {
    for id in ids {
      guard let reading = Reading(id, on: stage) else { continue }
      let change: Double = rate * reading.range.span * Tick.duration / Self.crossing
      place(
        reading, at: (reading.value + change).clamped(to: reading.range.widened(toInclude: reading.value)))
    }
  }

  /// Moves dials to where `value` says for each, as a slider does.
  package mutating func place(_ ids: [ParameterID], on stage: Stage, at value: (Reading) -> Double) {
    for reading in ids.compactMap({ Reading($0, on: stage) }) {
      let target: Double = value(reading).clamped(to: reading.range)
      guard reading.motion.grain == .continuous else {
        if ticksAtRest > Tick.rate / 4 { glides.remember(stage) }
        ticksAtRest = 0
        glides.start(reading.id, to: reading.offset(for: target).rounded(), over: 0.15, on: stage)
        continue
      }
      place(reading, at: target)
    }
  }

  private mutating func place(_ reading: Reading, at value: Double) {
    glides.stop(reading.id)
    moved.append((reading.id, reading.offset(for: value)))
    if reading.motion.grain != .continuous { unsettled[reading.id] = value < reading.value ? -1 : 1 }
  }

  private mutating func settleWholeNumbers(on stage: Stage) {
    guard !unsettled.isEmpty else { return }
    for (id, direction) in unsettled where !moved.contains(where: { $0.id == id }) {
      // Leaning the way that it moved lets a light touch reach the next number.
      glides.start(id, to: (stage.offset(of: id) + 0.35 * direction).rounded(), over: 0.25, on: stage)
      unsettled[id] = nil
    }
  }

  // MARK: Glides

  package mutating func mutate(_ stage: Stage) {
    glides.remember(stage)
    let seed: UInt64 = random.next()
    for layer in chosenLayers(in: stage.scene) {
      var shared = SeededRandom(seed: seed)
      for (id, value) in stage.mutation(ofLayer: layer, using: &shared) {
        glides.start(id, to: value - stage.baseValue(of: id), over: 1.4, on: stage)
      }
    }
  }

  /// Returns the palette's name.
  package mutating func nextPalette(_ stage: Stage) -> String {
    glides.remember(stage)
    let id = ParameterID(layer: nil, key: Scene.palette.key)
    let next: Double = destination(of: id, on: stage).rounded() + 1
    glides.start(id, to: next, over: 0.6, on: stage)
    return Palette.at(stage.baseValue(of: id) + next)?.name ?? "the scene's own"
  }

  /// Returns whether there was anything to undo.
  package mutating func undo(_ stage: Stage) -> Bool { glides.undo(stage) }

  /// Back to the scene's own values.
  package mutating func reset(_ stage: Stage) {
    glides.remember(stage)
    glides.restore([:], on: stage)
  }

  /// Where a dial will be once its glide is over.
  func destination(of id: ParameterID, on stage: Stage) -> Double { glides.destination(of: id, on: stage) }

  private static func follow(_ target: Double, from value: Double, rate: Double) -> Double {
    abs(target - value) < 1e-3 ? target : mix(value, target, rate).quantized
  }
}

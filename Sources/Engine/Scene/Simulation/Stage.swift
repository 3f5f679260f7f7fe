import PhaseloopBase

/// A scene in motion. It is a value: a copy can be run ahead, or kept as a snapshot.
package struct Stage: Sendable {
  /// The scene's clock counts this many parts of a tick, so that it can be slowed and still be whole.
  package static let clockParts: Int = 1024

  package let scene: Scene
  package private(set) var clock: Int = 0
  var previousClock: Int = 0
  /// It is handed on from scene to scene.
  package var beatClock: BeatClock = BeatClock()
  var world: World = World()
  /// Every layer's copies, in drawing order.
  var copies: [Entity] = []
  /// Where each layer's offsets start among the inputs.
  let firstSlots: [Int]
  /// As the controls left them. The next tick takes them up.
  package private(set) var dialled: Inputs
  var previous: Inputs
  var current: Inputs
  /// For how many more ticks the three sets of inputs may differ.
  var unsettledTicks: Int = 0
  /// When a loop is being closed, the scene time that it spans.
  package var loopLength: Seconds?

  /// `phases` are the accumulated phases of each layer's copies.
  package init(_ scene: Scene, clock: Int = 0, phases: [[Double]] = []) {
    self.scene = scene
    self.clock = clock
    previousClock = clock
    var slots: [Int] = [Scene.parameters.count]
    for (index, layer) in scene.layers.enumerated() {

      let known: [Double] = index < phases.count ? phases[index] : []
      for copy in 0..<layer.copyCount {
        copies.append(
          world.spawn(
            Copy(layer: index, index: copy, count: layer.copyCount), of: layer, firstSlot: slots[index],
            phase: copy < known.count ? known[copy] : known.last ?? 0))
      }
      slots.append(slots[index] + layer.settings.parameters.count)
    }
    firstSlots = slots
    dialled = Inputs(offsets: Array(repeating: 0, count: slots[scene.layers.count]))
    previous = dialled
    current = dialled
  }

  /// With `homing`, the inputs are taken that share of the way to some others.
  package mutating func tick(homing: Homing? = nil) {
    if unsettledTicks > 0 || homing != nil {
      previous.assign(current)
      current.assign(dialled)
      homing?.apply(to: &current)
      unsettledTicks = homing == nil ? unsettledTicks - 1 : 2
    }
    let step = Int((1 - current.brake) * Double(Self.clockParts) + 0.5)
    previousClock = clock
    clock = clock + step
    beatClock.tick(brake: current.brake)
    evaluateSpeeds(in: &world, inputs: current, variables: variables(at: 0.5))
    advancePhases(in: &world, by: Self.seconds(step))
  }

  // MARK: Inputs

  package mutating func change(_ edit: (inout Inputs) -> Void) {
    edit(&dialled)
    unsettledTicks = 2
  }

  package mutating func setOffset(_ offset: Double, of id: ParameterID) {
    if let slot = slot(of: id) { change { $0.offsets[slot] = offset } }
  }

  /// Takes up the dialled inputs at once, for a stage that is about to be shown for the first time.
  package mutating func settle() {
    current.assign(dialled)
    previous.assign(dialled)
  }

  package func offset(of id: ParameterID) -> Double { slot(of: id).map { dialled.offsets[$0] } ?? 0 }

  /// The file's own value now, without the controls' offset. For a layer, that of its first copy.
  package func baseValue(of id: ParameterID) -> Double {
    guard let place = scene.place(of: id) else { return 0 }
    var variables: Variables = variables(at: 1)
    variables[.n] = Double(place.layer.map { scene.layers[$0].copyCount } ?? 1)
    variables[.aspect] = 16 / 9
    return place.settings.drives[place.index].value(offset: 0, variables)
  }

  /// Every offset that is not zero.
  package var offsets: [(id: ParameterID, offset: Double)] {
    ([nil] + scene.layers.indices.map(Optional.some)).flatMap { (layer: Int?) in
      let parameters: [Parameter] = scene.settings(ofLayer: layer).parameters
      return zip(parameters, dialled.offsets[firstSlot(ofLayer: layer)...]).filter { $1 != 0 }.map {
        (scene.id(layer: layer, key: $0.key), $1)
      }
    }
  }

  package var phases: [[Double]] {
    var phases: [[Double]] = Array(repeating: [], count: scene.layers.count)
    for entity in copies {
      if let copy = world[entity, Copy.self] { phases[copy.layer].append(phase(of: entity, at: 1)) }
    }
    return phases
  }

  // MARK: Between two ticks

  package func time(at fraction: Double) -> Seconds {
    mix(Self.seconds(previousClock), Self.seconds(clock), fraction)
  }

  func phase(of entity: Entity, at fraction: Double) -> Double {
    world[entity, Phase.self].map { mix($0.previous, $0.current, fraction) } ?? 0
  }

  func offset(inSlot slot: Int, at fraction: Double) -> Double {
    mix(previous.offsets[slot], current.offsets[slot], fraction)
  }

  func variables(at fraction: Double) -> Variables {
    var variables = Variables()
    variables[.t] = time(at: fraction)
    variables.loopLength = loopLength
    variables[.beats] = beatClock.beats(at: fraction)
    variables[.bpm] = beatClock.bpm
    variables.loopBeats = beatClock.trim?.beats
    current.fill(&variables, from: previous, fraction: fraction)
    return variables
  }

  /// One of the scene's own numbers.
  package func number(_ parameter: Parameter, at fraction: Double) -> Double {
    let index = scene.settings.declaredIndex(of: parameter)
    return scene.settings.drives[index].value(
      offset: offset(inSlot: index, at: fraction), variables(at: fraction))
  }

  func firstSlot(ofLayer layer: Int?) -> Int { layer.map { firstSlots[$0] } ?? 0 }

  private func slot(of id: ParameterID) -> Int? {
    guard let place = scene.place(of: id), place.parameter.motion != nil else { return nil }
    return firstSlot(ofLayer: place.layer) + place.index
  }

  /// The stage as it would have been `ticks` earlier, had the inputs been held.
  package func rewound(by ticks: Int) -> Stage {
    var probe: Stage = self
    for _ in 0..<ticks { probe.tick() }
    var early: Stage = self
    early.clock -= probe.clock - clock
    early.previousClock = early.clock
    early.beatClock = beatClock.earlier(by: probe.beatClock.beats() - beatClock.beats())
    probe = early
    for _ in 0..<ticks { probe.tick() }
    for entity in copies {
      early.world.set(Phase(2 * phase(of: entity, at: 1) - probe.phase(of: entity, at: 1)), for: entity)
    }
    return early
  }

  private static func seconds(_ clock: Int) -> Seconds { Double(clock) / Double(clockParts * Tick.rate) }
}

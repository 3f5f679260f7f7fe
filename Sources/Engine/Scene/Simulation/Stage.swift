import PhaseloopBase

/// A scene in motion. It is a value: a copy can be run ahead, or kept as a snapshot.
package struct Stage: Sendable {
  /// The scene's clock counts this many parts of a tick, so that it can be slowed and still be whole.
  package static let clockParts: Int = 1024

  /// One layer's entities.
  struct Cast: Sendable {
    /// Where the layer's offsets start among the inputs.
    let firstSlot: Int
    let echoLife: Seconds
    var copies: [Entity] = []
    /// Oldest first, and one of each copy for every birth.
    var echoes: [Entity] = []
  }

  package let scene: Scene
  /// The scene's, which tracing asks for in every frame.
  let showsTitle: Bool
  let showsCaption: Bool
  let readsPast: Bool
  /// The meters that it reads and that move with no sound too. They are worked out again for every echo.
  let standIns: [Meter]
  package private(set) var clock: Int = 0
  private(set) var ticks: Int = 0
  /// It is handed on from scene to scene.
  package var beatClock: BeatClock = BeatClock()
  /// So are these.
  package var jam: Jam = Jam()
  package var past: MeterPast = MeterPast()
  /// For an overlay: how much shows of the layers at these positions.
  package var layerLevels: [Int: Double] = [:]
  /// As the controls left them. The next tick takes them up.
  package private(set) var dialled: Inputs
  var world: World = World()
  var casts: [Cast] = []
  var previous: Inputs
  var current: Inputs
  /// When a loop is being closed, the scene time that it spans.
  var loop: (start: Seconds, length: Seconds)?

  private var gesturePlayer: GesturePlayer = GesturePlayer()
  private let hasSpeedFormulas: Bool
  private var previousClock: Int = 0
  /// For how many more ticks the three sets of inputs may differ.
  private var unsettledTicks: Int = 0
  /// In the middle of the last tick, which speeds are worked out for.
  private var midTick: Inputs

  /// `phases` are the accumulated phases of each layer's copies.
  package init(_ scene: Scene, clock: Int = 0, phases: [[Double]] = []) {
    self.scene = scene
    (showsTitle, showsCaption) = (scene.showsTitle, scene.fillsIn("{caption}"))
    let formulas = scene.formulas
    readsPast = formulas.contains(where: \.readsPast)
    standIns = Meter.withStandIns.filter { (meter: Meter) in formulas.contains { $0.reads(.meter(meter)) } }
    self.clock = clock
    previousClock = clock
    hasSpeedFormulas = scene.layers.contains { $0.settings[Layer.speed]?.formula != nil }
    var slot = scene.settings.parameters.count
    for (index, layer) in scene.layers.enumerated() {
      let known = index < phases.count ? phases[index] : []
      let speedIndex = layer.settings.declaredIndex(of: Layer.speed)
      let speed = Speed(drive: layer.settings.drives[speedIndex], slot: slot + speedIndex)
      var cast = Cast(firstSlot: slot, echoLife: layer.echoLife)
      for number in 0..<layer.copyCount {
        let copy = Copy(layer: index, index: number, count: layer.copyCount)
        let phase = number < known.count ? known[number] : known.last ?? 0
        cast.copies.append(world.spawn(copy, speed: speed, phase: phase))
      }
      casts.append(cast)
      slot += layer.settings.parameters.count
    }
    dialled = Inputs(offsets: Array(repeating: 0, count: 2 * slot))
    previous = dialled
    current = dialled
    midTick = dialled
    gestures = scene.gestures
  }

  /// With `homing`, the inputs are taken that share of the way to some others.
  package mutating func tick(homing: Homing? = nil) {
    if !jam.isAtRest || jam.lean.position != .zero || jam.dialled != JamControls() { unsettledTicks = 2 }
    let isMoving = unsettledTicks > 0 || homing != nil || !gestures.isEmpty
    if isMoving { takeUpInputs(homing: homing) }
    ticks += 1
    // A looped freeze must leave the beat running, or it would never end.
    beatClock.tick(brake: current.brake)
    let beat = beatClock.beat(at: 1)
    let isPlayed = jam.waiting == 0
    jam.tick(with: gesturePlayer.jam(atBeat: beat.count), at: beat)
    if isPlayed, !jam.isAtRest { jam.play(into: &current.sound) }
    past.add(current.sound.meters)
    if isMoving {
      gesturePlayer.add(to: &current, atBeat: beatClock.beats())
      applyLean()
      midTick.assign(from: previous, to: current, fraction: 0.5)
    }
    let step = Int((1 - current.brake) * Double(Self.clockParts) + 0.5)
    previousClock = clock
    clock += step
    let variables = hasSpeedFormulas ? variables(at: instant(at: 0.5, inputs: midTick)) : nil
    evaluateSpeeds(in: &world, inputs: current, variables: variables)
    advancePhases(in: &world, by: Self.seconds(step))
    for layer in casts.indices where casts[layer].echoLife > 0 {
      despawnEchoes(ofLayer: layer)
      spawnEchoes(ofLayer: layer)
    }
  }

  private mutating func takeUpInputs(homing: Homing?) {
    previous.assign(current)
    current.assign(dialled)
    homing?.apply(to: &current)
    unsettledTicks = homing == nil ? max(0, unsettledTicks - 1) : 2
  }

  /// Carries on in an edit of the scene, from the very same moment within the last tick.
  package mutating func replaceScene(with edited: Scene) {
    var next = reloaded(with: edited)
    next.beatClock = beatClock
    next.jam = jam
    next.past = past
    next.previousClock = previousClock
    next.change { $0.sound = dialled.sound }
    for (old, new) in zip(casts, next.casts) {
      for (before, after) in zip(old.copies, new.copies) {
        if let phase = world.phases[before] { next.world.phases.set(phase, for: after) }
      }
    }
    self = next
  }

  // MARK: Inputs

  package mutating func change(_ edit: (inout Inputs) -> Void) {
    edit(&dialled)
    unsettledTicks = 2
  }

  package mutating func setOffset(_ offset: Double, of id: ParameterID) {
    if let slot = slot(of: id) { change { $0.offsets[slot] = offset } }
  }

  /// What the looper plays: at first, the scene's own.
  package var gestures: [Gesture] {
    get { gesturePlayer.gestures }
    set {
      gesturePlayer = GesturePlayer(newValue, on: self)
      unsettledTicks = 2
    }
  }

  /// Readies a stage that is about to be shown: it takes up the dialled inputs at once, and gets a past.
  package mutating func settle() {
    current.assign(dialled)
    gesturePlayer.add(to: &current, atBeat: beatClock.beats())
    applyLean()
    previous.assign(current)
    if past.record.isEmpty { past = MeterPast([current.sound.meters.hushed, current.sound.meters]) }
    inventPast()
  }

  package func offset(of id: ParameterID) -> Double { slot(of: id).map { dialled.offsets[$0] } ?? 0 }

  /// The file's own value now, without the controls' offset. For a layer, that of its first copy.
  package func baseValue(of id: ParameterID) -> Double {
    guard let place = scene.place(of: id) else { return 0 }
    let drive = place.settings.drives[place.index]
    guard drive.formula != nil else { return drive.constant }
    var variables = presentVariables
    variables[.n] = Double(place.layer.map { scene.layers[$0].copyCount } ?? 1)
    variables[.aspect] = 16 / 9
    return drive.value(offset: 0, variables)
  }

  /// Every offset that is not zero.
  package var offsets: [(id: ParameterID, offset: Double)] { offsets(in: dialled) }

  func offsets(in inputs: Inputs, ofLayers layers: [Int]? = nil) -> [(id: ParameterID, offset: Double)] {
    ([nil] + (layers ?? Array(scene.layers.indices))).flatMap { (layer: Int?) in
      scene.settings(ofLayer: layer).parameters.enumerated().flatMap { (index: Int, parameter: Parameter) in
        let slot = firstSlot(ofLayer: layer) + index
        let offset = inputs.offsets[slot]
        let doublings = inputs.offsets[slot + inputs.offsets.count / 2]
        guard offset != 0 || doublings != 0 else { return [(id: ParameterID, offset: Double)]() }
        let id = scene.id(layer: layer, key: parameter.key)
        return [(id, offset), (id.ratio, doublings)].filter { $0.offset != 0 }
      }
    }
  }

  func slot(of id: ParameterID) -> Int? {
    guard let place = scene.place(of: id), let motion = place.parameter.motion, motion.isRatio || !id.isRatio
    else { return nil }
    return firstSlot(ofLayer: place.layer) + place.index + (id.isRatio ? dialled.offsets.count / 2 : 0)
  }

  private func firstSlot(ofLayer layer: Int?) -> Int { layer.map { casts[$0].firstSlot } ?? 0 }

  // MARK: Time

  package var phases: [[Double]] { casts.map { $0.copies.map { phase(of: $0, at: 1) } } }

  package func time(at fraction: Double) -> Seconds {
    mix(Self.seconds(previousClock), Self.seconds(clock), fraction)
  }

  func phase(of entity: Entity, at fraction: Double) -> Double {
    world.phases[entity].map { mix($0.previous, $0.current, fraction) } ?? 0
  }

  /// The stage as it would have been `ticks` earlier, had the inputs been held, or had it been given those `sounds`, one
  /// before each tick. It keeps its echoes, which do not show until their births come round again.
  package func rewound(by ticks: Int, hearing sounds: [SoundFrame] = []) -> Stage {
    var probe = self
    for _ in 0..<ticks { probe.tick() }
    var early = self
    early.jam.waiting = ticks
    early.ticks -= ticks
    early.past.rewind(by: ticks)
    early.clock -= probe.clock - clock
    early.previousClock = early.clock
    early.beatClock = beatClock.earlier(by: probe.beatClock.beats() - beatClock.beats())
    if let first = sounds.first {
      early.change { $0.sound = first }
      early.current.sound = first
    }
    probe = early
    for tick in 0..<ticks {
      if tick < sounds.count { probe.change { $0.sound = sounds[tick] } }
      probe.tick()
    }
    for entity in casts.flatMap(\.copies) {
      early.world.phases.set(
        Phase(2 * phase(of: entity, at: 1) - probe.phase(of: entity, at: 1)), for: entity)
    }
    early.inventPast()
    return early
  }

  private static func seconds(_ clock: Int) -> Seconds { Double(clock) / Double(clockParts * Tick.rate) }
}

import PhaseloopBase

/// One birth of a layer's echoes, in terms that outlast the stage: for a take, an edit or a loop.
package struct EchoRecord: Sendable {
  package var layer: Int
  /// Its own offsets are not used, and its tick counts from the moment of the record, backward.
  package var birth: Instant
  package var offsets: [(id: ParameterID, offset: Double)]
  /// Of each copy.
  package var phases: [Double]

  package init(layer: Int, birth: Instant, offsets: [(id: ParameterID, offset: Double)], phases: [Double]) {
    self.layer = layer
    self.birth = birth
    self.offsets = offsets
    self.phases = phases
  }
}

/// The moments at which a layer's echoes are born. They lie on scene time, whatever the frame rate.
struct BirthGrid {
  private let origin: Seconds
  let rate: Double

  /// A loop has a whole number of births.
  init(rate: Double, loop: (start: Seconds, length: Seconds)?) {
    origin = loop?.start ?? 0
    self.rate = loop.map { Variables.repeats(of: 1 / rate, inLoop: $0.length) / $0.length } ?? rate
  }

  /// The number of the last birth at or before `time`.
  func last(by time: Seconds) -> Int {
    Int(((time - origin) * rate + 1e-6).rounded(.down).clamped(to: -1e15...1e15))
  }

  func time(of birth: Int) -> Seconds { origin + Double(birth) / rate }
}

extension Stage {
  func birthGrid(ofLayer layer: Int) -> BirthGrid {
    BirthGrid(rate: scene.layers[layer].settings.number(Layer.echoRate), loop: loop)
  }

  // MARK: Systems

  /// An echo stays until no moment of the last tick can show it.
  mutating func despawnEchoes(ofLayer layer: Int) {
    let oldestShown = time(at: 0) - casts[layer].echoLife
    let count = casts[layer].echoes.prefix { birthTime(of: $0) <= oldestShown }.count
    for index in 0..<count { world.despawn(casts[layer].echoes[index]) }
    casts[layer].echoes.removeFirst(count)
  }

  mutating func spawnEchoes(ofLayer layer: Int) {
    let grid = birthGrid(ofLayer: layer)
    let start = time(at: 0)
    let newest = max(start, casts[layer].echoes.last.map(birthTime) ?? start)
    for number in stride(from: grid.last(by: newest) + 1, through: grid.last(by: time(at: 1)), by: 1) {
      let fraction = ((grid.time(of: number) - start) / (time(at: 1) - start)).clamped(to: 0...1)
      var birth = instant(at: fraction, inputs: current)
      birth.time = grid.time(of: number)
      birth.inputs.sound.samples = []
      if !scene.layers[layer].shape.readsTrace { birth.inputs.sound.trace = [] }
      for source in casts[layer].copies {
        casts[layer].echoes.append(
          world.spawn(Echo(birth: birth), of: source, phase: phase(of: source, at: fraction)))
      }
    }
  }

  // MARK: The past

  /// Adds the echoes that would be there, older than any that are, had the scene been playing. Of the sound, they know only what the band played.
  mutating func inventPast() {
    for layer in casts.indices where casts[layer].echoLife > 0 {
      let grid = birthGrid(ofLayer: layer)
      let now = time(at: 1)
      let first = grid.last(by: now - casts[layer].echoLife) + 1
      let oldest = casts[layer].echoes.first.map { birthTime(of: $0) - 0.5 / grid.rate } ?? now
      let last = grid.last(by: min(now, oldest))
      guard first <= last else { continue }

      var instant = silentInstant(at: now)
      var phases = casts[layer].copies.map { phase(of: $0, at: 1) }
      var invented: [Entity] = []
      for number in (first...last).reversed() {
        rewind(&phases, ofLayer: layer, from: instant.time, to: grid.time(of: number))
        instant = silentInstant(at: grid.time(of: number))
        for (source, phase) in zip(casts[layer].copies, phases).reversed() {
          invented.append(world.spawn(Echo(birth: instant), of: source, phase: phase))
        }
      }
      casts[layer].echoes.insert(contentsOf: invented.reversed(), at: 0)
    }
  }

  private func silentInstant(at time: Seconds) -> Instant {
    var instant = Instant()
    instant.time = time
    let beats = beatClock.beats() - (self.time(at: 1) - time) * beatClock.bpm / 60
    instant.beat = Beat(count: (beats * 1e7).rounded() / 1e7, bpm: beatClock.bpm)
    let ticksAgo = (self.time(at: 1) - time) * Double(Tick.rate)
    instant.tick = Double(ticks) - ticksAgo
    instant.inputs.offsets = current.offsets
    instant.inputs.sound.meters = past.record.meters(ticksAgo: Int(ticksAgo)).bandOnly
    return instant
  }

  /// Takes back what the speeds would have added between two times, in steps of about a tick.
  private func rewind(_ phases: inout [Double], ofLayer layer: Int, from later: Seconds, to earlier: Seconds)
  {
    let steps = max(1, Tick.count(in: later - earlier))
    let step = (later - earlier) / Double(steps)
    for index in 0..<steps {
      var variables = variables(at: silentInstant(at: later - (Double(index) + 0.5) * step))
      for (number, entity) in casts[layer].copies.enumerated() {
        guard let speed = world.speeds[entity], let copy = world.copies[entity] else { continue }
        phases[number] -= speed.value(of: copy, offsets: current.offsets, &variables) * step
      }
    }
  }

  // MARK: Records

  /// Each layer's oldest first. Setting them replaces every echo.
  package var echoRecords: [EchoRecord] {
    get {
      casts.enumerated().flatMap { (layer: Int, cast: Cast) in
        stride(from: 0, to: cast.echoes.count, by: cast.copies.count).compactMap { (start: Int) in
          world.echoes[cast.echoes[start]].map { (echo: Echo) in
            var birth = echo.birth
            birth.tick -= Double(ticks)
            return EchoRecord(
              layer: layer, birth: birth, offsets: offsets(in: echo.birth.inputs, ofLayers: [layer]),
              phases: cast.echoes[start...].prefix(cast.copies.count).map { phase(of: $0, at: 1) })
          }
        }
      }
    }
    set {
      for layer in casts.indices {
        for echo in casts[layer].echoes { world.despawn(echo) }
        casts[layer].echoes = []
      }
      let zeros = Array(repeating: 0.0, count: dialled.offsets.count)
      var room = 2 * Scene.mostCopies
      for record in newValue.sorted(by: { $0.birth.time < $1.birth.time })
      where casts.indices.contains(record.layer) {
        let life = casts[record.layer].echoLife
        let copies = casts[record.layer].copies
        guard time(at: 0) - record.birth.time < life, life > 0, room > 0 else { continue }
        room -= copies.count
        var birth = record.birth
        birth.tick += Double(ticks)
        birth.inputs.offsets = zeros
        for (id, offset) in record.offsets {
          if let slot = slot(of: id) { birth.inputs.offsets[slot] = offset }
        }
        for (number, source) in copies.enumerated() {
          let phase = number < record.phases.count ? record.phases[number] : record.phases.last ?? 0
          casts[record.layer].echoes.append(world.spawn(Echo(birth: birth), of: source, phase: phase))
        }
      }
    }
  }

  private func birthTime(of echo: Entity) -> Seconds { world.echoes[echo]?.birth.time ?? -.infinity }
}

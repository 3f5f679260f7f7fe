import PhaseloopBase
import PhaseloopEngine

/// Parameters on their way to new offsets.
struct Glides {
  private struct Glide {
    let id: ParameterID
    let from: Double
    let to: Double
    let length: Int
    var elapsed: Int = 0
  }

  private var running: [Glide] = []

  /// Where a parameter will be once its glide is over.
  func destination(of id: ParameterID, on stage: Stage) -> Double {
    running.first { $0.id == id }?.to ?? stage.offset(of: id)
  }

  mutating func start(_ id: ParameterID, to target: Double, over seconds: Seconds, on stage: Stage) {
    guard target != destination(of: id, on: stage) else { return }
    stop(id)
    running.append(Glide(id: id, from: stage.offset(of: id), to: target, length: Tick.count(in: seconds)))
  }

  mutating func stop(_ id: ParameterID) { running.removeAll { $0.id == id } }

  mutating func tick(into commands: inout [Command]) {
    for index in running.indices {
      running[index].elapsed += 1
      let glide: Glide = running[index]
      let offset = mix(glide.from, glide.to, ease(Double(glide.elapsed) / Double(glide.length)))
      // A stick's ratios are not rounded, and undo must come back to them exactly.
      commands.append(.offset(glide.id, glide.id.isRatio && offset == glide.to ? offset : offset.quantized))
    }
    running.removeAll { $0.elapsed >= $0.length }
  }

  /// Every offset as it will be once the glides are over.
  func destinations(on stage: Stage) -> [ParameterID: Double] {
    Dictionary(stage.offsets.map { ($0.id, $0.offset) } + running.map { ($0.id, $0.to) }) { $1 }
  }

  mutating func follow(_ match: LayerMatch) {
    running = running.compactMap { (glide: Glide) in
      match.counterpart(of: glide.id).map {
        Glide(id: $0, from: glide.from, to: glide.to, length: glide.length, elapsed: glide.elapsed)
      }
    }
  }

  /// Glides every parameter to its entry in `offsets`, or to zero.
  mutating func restore(_ offsets: [ParameterID: Double], on stage: Stage) {
    for id in Set(destinations(on: stage).keys).union(offsets.keys) {
      var target: Double = offsets[id] ?? 0
      // Palettes count round, so the way back is the shorter one.
      if let cycle = Scene.cycle(ofKey: id.key) {
        target += ((stage.offset(of: id) - target) / cycle).rounded() * cycle
      }
      start(id, to: target, over: 0.6, on: stage)
    }
  }
}

extension Double {
  /// Values are rounded before they are simulated, which keeps a take's lines short and its replay exact.
  var quantized: Double { (self * 1e7).rounded() / 1e7 }
}

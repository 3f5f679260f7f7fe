import GameLoop
import Numerics
import Scene
import Show

/// Dials on their way to new offsets, and the offsets that undo goes back to.
struct Glides {
  private struct Glide {
    let dial: Dial
    let from: Double
    let to: Double
    let length: Int
    var elapsed: Int = 0
  }

  private var running: [Glide] = []
  private var undoStack: [[Dial: Double]] = []

  /// Where a dial will be once its glide is over.
  func destination(of dial: Dial, on stage: Stage) -> Double {
    running.first { $0.dial == dial }?.to ?? stage.offset(of: dial)
  }

  mutating func start(_ dial: Dial, to target: Double, over seconds: Seconds, on stage: Stage) {
    guard target != destination(of: dial, on: stage) else { return }
    stop(dial)
    running.append(
      Glide(dial: dial, from: stage.offset(of: dial), to: target, length: Tick.count(in: seconds)))
  }

  mutating func stop(_ dial: Dial) { running.removeAll { $0.dial == dial } }

  mutating func tick(into commands: inout [Command]) {
    for index in running.indices {
      running[index].elapsed += 1
      let glide: Glide = running[index]
      commands.append(
        .offset(
          glide.dial, mix(glide.from, glide.to, ease(Double(glide.elapsed) / Double(glide.length))).quantized)
      )
    }
    running.removeAll { $0.elapsed >= $0.length }
  }

  /// Notes the present offsets for `undo`.
  mutating func remember(_ stage: Stage) {
    let offsets: [Dial: Double] = Dictionary(
      uniqueKeysWithValues: liveDials(on: stage).map { ($0, destination(of: $0, on: stage)) })
    undoStack = undoStack.suffix(63) + [offsets]
  }

  mutating func undo(_ stage: Stage) -> Bool {
    guard let offsets = undoStack.popLast() else { return false }
    restore(offsets, on: stage)
    return true
  }

  /// Glides every dial to its entry in `offsets`, or to zero.
  mutating func restore(_ offsets: [Dial: Double], on stage: Stage) {
    for dial in liveDials(on: stage).union(offsets.keys) {
      var target: Double = offsets[dial] ?? 0
      // Palettes count round, so the way back is the shorter one.
      if dial.key == Scene.palette.key {
        target += ((stage.offset(of: dial) - target) / Palette.cycle).rounded() * Palette.cycle
      }
      start(dial, to: target, over: 0.6, on: stage)
    }
  }

  private func liveDials(on stage: Stage) -> Set<Dial> {
    Set(stage.offsets.map(\.dial) + running.map(\.dial))
  }
}

extension Double {
  /// Values are rounded before they are simulated, which keeps a take's lines short and its replay exact.
  var quantized: Double { (self * 1e7).rounded() / 1e7 }
}

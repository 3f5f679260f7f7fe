import PhaseloopBase
import PhaseloopEngine

/// Something that a knob holds anywhere from 0 to 1.
struct Fader {
  let ids: [ParameterID]
  /// Whether it covers what a stick does, and not the key's whole range.
  var followsStick: Bool = false

  /// The scene's dials and, after them, whatever else is on its sticks.
  static func dials(of scene: Scene) -> [Fader] {
    let dials = scene.dials.map { Fader(ids: [ParameterID(layer: nil, key: $0.key)]) }
    let sticks = StickAxis.allCases.map {
      Fader(ids: LayerChoice().parameters(on: $0, in: scene), followsStick: true)
    }
    return dials + sticks.filter { (stick: Fader) in !dials.contains { $0.ids == stick.ids } }
  }

  func share(on stage: Stage) -> Double? {
    guard let first = ids.first else { return nil }
    guard followsStick else { return Reading(first, on: stage)?.share }
    let id = stage.stickParameter(first)
    let reach = stage.stickReach(of: id)
    return ((stage.offset(of: id) - reach.lowerBound) / reach.span).clamped(to: 0...1)
  }

  func move(to share: Double, with mapper: inout InputMapper, on stage: Stage) {
    guard followsStick else {
      return mapper.place(ids, on: stage) { $0.range.lowerBound + $0.range.span * share }
    }
    for id in ids.map(stage.stickParameter) {
      let reach = stage.stickReach(of: id)
      mapper.set(id, to: reach.lowerBound + reach.span * share, on: stage)
    }
  }
}

extension Scene {
  /// What a `[LAYER.]KEY` moves here, if anything. With no layer, locked ones are left alone.
  func movingParameters(_ target: Target) -> [ParameterID] {
    let named = (try? resolveMoving(target, byRatio: false)) ?? []
    guard target.layer == nil, let key = named.first?.key else { return named }
    let unlocked = LayerChoice().parameters(key: key, in: self)
    return unlocked.isEmpty ? named : unlocked
  }
}

import PhaseloopBase

extension Stage {
  /// Takes what the scene has on its left stick, which is its best, part of the way to either end.
  mutating func applyLean() {
    guard jam.lean.position != .zero else { return }
    // Found afresh in each tick, so that a take that starts in the middle of a lean replays it exactly.
    let leans = [StickAxis.leftX, .leftY].enumerated().flatMap { (index: Int, axis: StickAxis) in
      scene.parameters(on: axis, for: .leaning).map(stickParameter).compactMap { id in
        slot(of: id).map { (axis: index, slot: $0, reach: stickReach(of: id)) }
      }
    }
    for lean in leans {
      let amount = jam.lean.position[lean.axis].clamped(to: -1...1)
      let reach = lean.reach.widened(toInclude: current.offsets[lean.slot])
      current.offsets[lean.slot] = mix(
        current.offsets[lean.slot], amount > 0 ? reach.upperBound : reach.lowerBound, abs(amount))
    }
  }
}

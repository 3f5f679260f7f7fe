import PhaseloopBase

/// Turns a held direction into steps: one at once, and after a pause several a second.
struct KeyRepeat {
  private(set) var heldTicks: Int = 0
  private var held: SIMD2<Int> = .zero

  /// This tick's step, which is mostly none.
  mutating func step(holding direction: SIMD2<Int>) -> SIMD2<Int> {
    heldTicks = direction == held ? heldTicks + 1 : 0
    held = direction
    return heldTicks == 0 || (heldTicks >= Tick.rate / 3 && heldTicks % (Tick.rate / 12) == 0)
      ? direction : .zero
  }
}

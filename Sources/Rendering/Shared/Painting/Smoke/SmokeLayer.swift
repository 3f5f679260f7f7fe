/// A painter's smoke. It can be handed on to a painter of another size.
package protocol SmokeLayer: AnyObject {
  /// Whether there is none at all, as before a flowing scene opens.
  var isEmpty: Bool { get }
  var planner: SmokePlanner { get }

  /// Nil while it is empty.
  func copyGrid() -> SmokeGrid?
  func carryOn(from state: SmokeState)
}

/// Smoke on its way from one painter or thread to another, which then owns it.
package struct SmokeState: @unchecked Sendable {
  package let grid: SmokeGrid
  /// With the one that made the grid, the next strokes join up with the last.
  package let planner: SmokePlanner

  /// Nil for a layer that is empty. With `joinsStrokes`, that layer must not be used again.
  package init?(of layer: any SmokeLayer, joinsStrokes: Bool = false) {
    guard let grid = layer.copyGrid() else { return nil }
    self.grid = grid
    planner = joinsStrokes ? layer.planner : SmokePlanner(isCoarse: layer.planner.isCoarse)
  }
}

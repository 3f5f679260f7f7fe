/// How much one frame may cost, so that no scene can hang the program. Past it, the frame is thinned.
package struct WorkBudget: Sendable {
  /// The window would rather thin a frame than stall.
  package static let live: WorkBudget = WorkBudget(points: DrawList.mostVertices, pixelWork: 1)
  /// An export can wait. It refuses a frame that is thinned even so.
  package static let export: WorkBudget = WorkBudget(points: 4 * DrawList.mostVertices, pixelWork: 16)

  package let points: Int
  /// The rasteriser's, as a multiple of the window's.
  package let pixelWork: Int
}

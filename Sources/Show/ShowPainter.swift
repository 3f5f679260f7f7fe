import Drawing
import Numerics
import Scene

/// Turns a show into a draw list.
package struct ShowPainter {
  private var painter: ScenePainter
  private let isTransparent: Bool
  private var under: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var over: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  package init(artwork: (any ArtworkSource)?, isTransparent: Bool = false) {
    painter = ScenePainter(artwork: artwork)
    self.isTransparent = isTransparent
  }

  /// Paints at the size that `list` has.
  package mutating func paint(_ show: inout Show, at fraction: Double, into list: inout DrawList) {
    let size: PixelSize = list.size
    for index in 0...show.outgoing.count {
      if index > 0 { swap(&under, &list) }
      if index < show.outgoing.count {
        painter.paint(
          &show.outgoing[index].stage, at: fraction, size: size, isTransparent: isTransparent, into: &list)
      } else {
        painter.paint(&show.stage, at: fraction, size: size, isTransparent: isTransparent, into: &list)
      }
      guard index > 0 else { continue }
      swap(&over, &list)
      let progress: Double =
        (Double(show.outgoing[index - 1].elapsed - 1) + fraction) / Double(show.outgoing[index - 1].length)
      list.crossFade(from: under, to: over, amount: Float(ease(progress)))
    }
  }
}

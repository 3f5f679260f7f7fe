import Drawing
import Numerics
import Scene

/// Turns a show into a draw list.
package struct MixTracer {
  private var painter: StageTracer
  private let isTransparent: Bool
  private var under: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var over: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  package init(artwork: (any ArtworkSource)?, isTransparent: Bool = false) {
    painter = StageTracer(artwork: artwork)
    self.isTransparent = isTransparent
  }

  /// Paints at the size that `list` has.
  package mutating func paint(_ mixer: inout SceneMixer, at fraction: Double, into list: inout DrawList) {
    let size: PixelSize = list.size
    for index in 0...mixer.outgoing.count {
      if index > 0 { swap(&under, &list) }
      if index < mixer.outgoing.count {
        painter.paint(
          &mixer.outgoing[index].stage, at: fraction, size: size, isTransparent: isTransparent, into: &list)
      } else {
        painter.paint(&mixer.stage, at: fraction, size: size, isTransparent: isTransparent, into: &list)
      }
      guard index > 0 else { continue }
      swap(&over, &list)
      let progress: Double =
        (Double(mixer.outgoing[index - 1].elapsed - 1) + fraction) / Double(mixer.outgoing[index - 1].length)
      list.crossFade(from: under, to: over, amount: Float(ease(progress)))
    }
  }
}

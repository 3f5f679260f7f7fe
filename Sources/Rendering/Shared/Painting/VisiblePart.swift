/// The shares of a line between which it lies within `margin` of a picture. It works in doubles, since the ends may be
/// millions of pixels away.
func visiblePart(from: SIMD2<Float>, to: SIMD2<Float>, in sides: SIMD2<Float>, margin: Float) -> ClosedRange<
  Double
>? {
  var (enter, leave) = (0.0, 1.0)
  for axis in 0..<2
  where min(from[axis], to[axis]) < -margin || max(from[axis], to[axis]) > sides[axis] + margin {
    let (start, step) = (Double(from[axis]), Double(to[axis]) - Double(from[axis]))
    let (low, high) = ((Double(-margin) - start) / step, (Double(sides[axis] + margin) - start) / step)
    (enter, leave) = (max(enter, min(low, high)), min(leave, max(low, high)))
  }
  return enter <= leave ? enter...leave : nil
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopImages
import PhaseloopPainting
import PhaseloopRaster

extension Exporter {
  /// A frame's longer side. It shrinks in a long show, so that the sheet stays a picture that can be opened.
  private static let sides: ClosedRange<Double> = 200...480
  private static let gap: Int = 8
  private static let labelHeight: Int = 30
  private static let fontSize: Int = 17

  /// In place of the job's frames, one picture of the whole show: a frame of each shot, over its time and the name of its
  /// scene.
  package func writeSheet() throws {
    let frames = try shotFrames(size: frameSize)
    let cell = SIMD2(frameSize.width, frameSize.height + Self.labelHeight) &+ Self.gap
    let wanted = (Double(frames.count * cell.y) / Double(cell.x) * 1.4).squareRoot().rounded(.up)
    let columns = Int(wanted).clamped(to: 1...frames.count)
    let size = PixelSize(
      width: columns * cell.x + Self.gap, height: (frames.count + columns - 1) / columns * cell.y + Self.gap)

    var list = DrawList(size: size)
    list.background = Gradient(top: Color(hex: 0x26272B), bottom: Color(hex: 0x26272B))
    let white = Paint(stops: list.addStop(.white), plane: .overlay)
    for (index, frame) in frames.enumerated() {
      let corner = SIMD2(index % columns, index / columns) &* cell &+ Self.gap
      list.add(PlacedImage(frame.picture, origin: SIMD2<Float>(corner)), paint: white)
      let label =
        Int(frame.start).minutesAndSeconds + "  " + frame.name.prefix(max(4, frameSize.width / 10 - 7))
      guard let lettering = artwork.lettering(label, font: "", size: Self.fontSize) else { continue }
      let lift = frameSize.height + (Self.labelHeight - lettering.letters.size.height) / 2
      let origin = SIMD2<Float>(corner &+ SIMD2(0, lift))
      list.add(PlacedImage(lettering.letters, origin: origin, lettering: lettering), paint: white)
    }
    let buffer = FrameBuffer(size: size)
    Rasterizer(size: size, format: .rgba, budget: .export, smoke: Smoke(for: size), pool: pool)
      .draw(list, step: .next, into: buffer)
    try save(PNG.encode(buffer.pixels, size: size, hasAlpha: false))
  }

  /// Of the video's shape.
  private var frameSize: PixelSize {
    let timeline = job.input.timeline
    let shots = timeline.length.map { job.duration / $0 * Double(timeline.entries.count) } ?? 1
    let side = (4800 / max(1, shots).squareRoot()).clamped(to: Self.sides)
    let scale = side / Double(max(job.size.width, job.size.height))
    return PixelSize(nearest: (job.size.sides * scale).rounded(.down))
  }
}

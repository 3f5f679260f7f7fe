import PhaseloopBase
import PhaseloopGL
import PhaseloopPainting

extension GPU {
  /// Draws two small pictures that use every shader, and throws unless they come out as a `reference` painter's do.
  /// That has coarse smoke.
  package func check(against reference: (PixelSize) -> any Painter) throws {
    let size = PixelSize(width: 160, height: 90)
    let painters: [any Painter] = [
      GPUPainter(size: size, smoke: GPUSmoke(isCoarse: true, on: self), on: self), reference(size),
    ]
    let pictures = painters.map { (painter: any Painter) in
      let frame = FrameBuffer(size: size)
      for shift: Float in [0, 3] {
        painter.draw(Self.trialPicture(size: size, shift: shift), step: .next, into: frame)
      }
      return frame.pixels.withUnsafeBytes { Array($0) }
    }
    try context.check()
    let gaps = zip(pictures[0], pictures[1]).map { abs(Int($0) - Int($1)) }
    guard gaps.reduce(0, +) <= gaps.count * 3 / 2, gaps.count(where: { $0 > 24 }) <= gaps.count / 1000 else {
      throw Problem.failure("\(context.name) draws a test picture wrongly")
    }
  }

  private static func trialPicture(size: PixelSize, shift: Float) -> DrawList {
    var list = DrawList(size: size)
    list.background = Gradient(top: Color(hex: 0x102040), bottom: Color(hex: 0x603018))
    list.light = Light(glow: 0.5, trails: 1, flow: Flow(life: 1))
    let stops = list.addStops([Color(hex: 0x30E0FF), Color(hex: 0xFF5080)])
    let shadings: [Paint.Shading] = [.flat, .perVertex, .tapered, .dots, .down(from: 0, to: 90)]
    for (index, (blend, shading)) in zip(Blend.allCases, shadings).enumerated() {
      let start = list.vertices.count
      list.vertices += (0...20).map { (step: Int) in
        let along = Float(step) / 20
        return Vertex(x: 150 * along + shift, y: 45 + 35 * sin(7 * along + Float(index)), shade: along)
      }
      var paint = Paint(stops: stops, shading: shading, alpha: 0.8, blend: blend)
      paint.smoke = 1
      list.add(index == 4 ? .fill : .stroke(width: 3), vertices: start..<list.vertices.count, paint: paint)
    }
    let checks = Bitmap(
      size: PixelSize(width: 16, height: 16), pixels: (0..<256).map { $0 % 3 == 0 ? .max : 0 })
    list.add(PlacedImage(checks, origin: [8, 8]), paint: Paint(stops: stops, plane: .overlay))
    return list
  }
}

extension GPUFlashFilter {
  /// Throws unless a small strobe passes for three flashes, and is then held back. Call it before any other picture.
  package func check() throws {
    defer { forget() }
    // Mesa's software driver would compile the shaders apart for sides that are powers of two.
    let size = PixelSize(width: 13, height: 13)
    let pictures = [0xFF00_0000, 0xFFFF_FFFF].map { (pixel: UInt32) in
      Texture(Bitmap(size: size, pixels: Array(repeating: pixel, count: size.area)), in: gpu.context)
    }
    let levels = (0...7).map { (frame: Int) in
      _ = calm(pictures[frame % 2], at: Double(frame) / 10)
      return fetch().map { $0.pixels[0] & 255 }
    }
    try gpu.context.check()
    guard levels == [0, 255, 0, 255, 0, 255, 0, 0] else {
      throw Problem.failure("\(gpu.context.name) counts flashes wrongly")
    }
  }
}

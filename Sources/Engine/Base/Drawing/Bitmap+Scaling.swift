extension Bitmap {
  /// What it would have to be enlarged by, to fit inside `box` or to cover it.
  package func zoom(to box: PixelSize, covering: Bool) -> Double {
    let ratios = box.sides / size.sides
    return covering ? ratios.max() : ratios.min()
  }

  /// Scaled to fit inside `box`, or to cover it and be cropped around the centre.
  package func scaled(to box: PixelSize, covering: Bool) -> Bitmap {
    let zoom = zoom(to: box, covering: covering)
    let target = covering ? box : PixelSize(nearest: size.sides * zoom)
    let columns: [Taps] = (0..<target.width).map {
      Taps(at: $0, of: target.width, in: size.width, zoom: zoom)
    }
    var result: [UInt32] = []
    result.reserveCapacity(target.area)
    var line: [SIMD4<Float>] = Array(repeating: .zero, count: size.width)
    for y in 0..<target.height {
      let rows = Taps(at: y, of: target.height, in: size.height, zoom: zoom)
      for x in line.indices { line[x] = rows.sum { Self.channels(of: pixels[$0 * size.width + x]) } }
      for taps in columns {
        let color: SIMD4<Float> = taps.sum { line[$0] } + 0.5
        result.append(UInt32(color.x) | UInt32(color.y) << 8 | UInt32(color.z) << 16 | UInt32(color.w) << 24)
      }
    }
    return Bitmap(size: target, pixels: result)
  }

  /// Its alpha in white: shrunk, blurred twice by a box, and strengthened. It grows by two radii on every side.
  func halo(shrunkBy factor: Double, radius: Int) -> Bitmap {
    let small = scaled(to: PixelSize(nearest: size.sides / factor), covering: true)
    let wide = PixelSize(width: small.size.width + 4 * radius, height: small.size.height + 4 * radius)
    var alphas = Array(repeating: Float(0), count: wide.area)
    for (index, pixel) in small.pixels.enumerated() {
      alphas[(index / small.size.width + 2 * radius) * wide.width + index % small.size.width + 2 * radius] =
        Float(pixel >> 24)
    }
    for step in [1, 1, wide.width, wide.width] {
      alphas = alphas.indices.map { (index: Int) in
        (-radius...radius).reduce(0) {
          alphas.indices.contains(index + $1 * step) ? $0 + alphas[index + $1 * step] : $0
        } / Float(2 * radius + 1)
      }
    }
    return Bitmap(size: wide, pixels: alphas.map { UInt32(255 * (1 - exp(-$0 / 36))) * 0x0101_0101 })
  }

  /// The source pixels under one target pixel: a triangle filter, widened when shrinking.
  private struct Taps {
    private let first: Int
    private let weights: [Float]

    init(at index: Int, of count: Int, in length: Int, zoom: Double) {
      let centre: Double = ((Double(index) + 0.5 - Double(count) / 2) / zoom + Double(length) / 2 - 0.5)
        .clamped(to: 0...Double(length - 1))
      let radius: Double = max(1, 1 / zoom)
      first = max(0, Int(centre - radius + 1))
      let raw: [Double] = (first...min(length - 1, Int(centre + radius))).map {
        max(0, 1 - abs(Double($0) - centre) / radius)
      }
      let total: Double = raw.reduce(0, +)
      weights = raw.map { Float($0 / total) }
    }

    @inline(__always) func sum(_ value: (Int) -> SIMD4<Float>) -> SIMD4<Float> {
      var sum: SIMD4<Float> = .zero
      for tap in weights.indices { sum += value(first + tap) * weights[tap] }
      return sum
    }
  }
}

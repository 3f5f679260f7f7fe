import PhaseloopBase

extension Palette {
  /// A picture is scaled to this to find its colours.
  package static let sampleSize: PixelSize = PixelSize(width: 48, height: 48)
  private static let clusterCount: Int = 8
  private static let mostInks: Int = 3

  private struct Cluster {
    var mean: SIMD3<Float>
    var share: Float = 0

    /// Hue counts for more than it does in OKLab, or a picture's colours would come out as a row of its greys.
    static let hueWeight: Float = 2.5

    var color: Oklab { Oklab(lightness: mean.x, tint: SIMD2(mean.y, mean.z) / Self.hueWeight) }
  }

  /// The ground is what the picture has most of, made dark or light enough to draw on. The inks are its most telling
  /// other colours, made to stand out from that.
  package init(picture: Bitmap) {
    var clusters = Self.clusters(of: picture)
    func weightAsGround(_ cluster: Cluster) -> Float { cluster.share * (0.1 + abs(cluster.mean.x - 0.6)) }
    clusters.sort { weightAsGround($0) > weightAsGround($1) }
    var ground = clusters.first?.color ?? Oklab(lightness: 0)
    ground.lightness = ground.isLight ? max(ground.lightness, 0.91) : min(ground.lightness, 0.22)
    ground.tint *= min(1, 0.05 / max(ground.chroma, 1e-6))

    var chosen = clusters.prefix(1).map(\.mean)
    var inks: [Oklab] = []
    func appeal(_ cluster: Cluster) -> Float {
      let apart = chosen.map { ($0 - cluster.mean).squaredLength.squareRoot() }.min() ?? 1
      return apart < 0.1 ? 0 : apart * (0.04 + cluster.color.chroma) * cluster.share.squareRoot()
    }
    if let main = clusters.first, main.color.chroma > 0.08 { inks.append(main.color) }
    while inks.count < Self.mostInks, let best = clusters.max(by: { appeal($0) < appeal($1) }),
      appeal(best) > 0
    {
      chosen.append(best.mean)
      inks.append(best.color)
    }
    // Thin lines look paler than the areas that their colours came from.
    let strong = inks.sorted { $0.lightness < $1.lightness }.map {
      Oklab(lightness: $0.lightness, tint: $0.tint * 1.3).standing(
        ground.isLight ? 0.3 : 0.42, outFrom: ground)
    }
    self.init(colors: ([ground] + strong).map(\.color))
  }

  /// By k-means. Each starts at the pixel that is farthest from those before it.
  private static func clusters(of picture: Bitmap) -> [Cluster] {
    let pixels = stride(from: 0, to: picture.pixels.count, by: max(1, picture.pixels.count / sampleSize.area))
    let points = pixels.map { picture.pixels[$0] }.filter { $0 >> 24 >= 128 }.map { (pixel: UInt32) in
      let channels = Bitmap.channels(of: pixel)
      let color = Oklab(Color(rgba: channels / channels.w))
      return SIMD3(color.lightness, color.tint.x * Cluster.hueWeight, color.tint.y * Cluster.hueWeight)
    }
    guard let first = points.first else { return [] }
    var clusters = [Cluster(mean: first)]
    var gaps = points.map { ($0 - first).squaredLength }
    while clusters.count < clusterCount, case let far = gaps.indexOfGreatest, gaps[far] > 1e-4 {
      clusters.append(Cluster(mean: points[far]))
      gaps = zip(gaps, points).map { min($0, ($1 - points[far]).squaredLength) }
    }
    for _ in 0..<8 {
      var sums = Array(repeating: SIMD4<Float>.zero, count: clusters.count)
      for point in points {
        let nearest = clusters.lazy.map { ($0.mean - point).squaredLength }.indexOfLeast
        sums[nearest] += SIMD4(point, 1)
      }
      clusters = sums.filter { $0.w > 0 }.map {
        Cluster(mean: SIMD3($0.x, $0.y, $0.z) / $0.w, share: $0.w / Float(points.count))
      }
    }
    return clusters
  }
}

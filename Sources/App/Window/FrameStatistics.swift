import PhaseloopBase
import PhaseloopEngine

/// What `--stats` writes. Times go into a histogram, so a month takes no more memory than a minute.
struct FrameStatistics {
  private static let binsPerMillisecond: Double = 50

  var start: Seconds = 0
  var end: Seconds = 0
  private var size: PixelSize = PixelSize(width: 0, height: 0)
  /// Of the last frame.
  private var renderer: RendererChoice = .cpu
  private var frames: Int = 0
  private var longest: Double = 0
  private var bins: [Int] = Array(repeating: 0, count: 25_000)

  mutating func add(frame work: Seconds, size: PixelSize, isOnGPU: Bool) {
    self.size = size
    renderer = isOnGPU ? .gpu : .cpu
    frames += 1
    longest = max(longest, work * 1000)
    bins[min(bins.count - 1, Int(work * 1000 * Self.binsPerMillisecond))] += 1
  }

  func json(ticks: Int, pacer: Pacer) -> JSON {
    func rounded(_ value: Double) -> JSON { JSON((value * 1000).rounded() / 1000) }
    return .object([
      "seconds": rounded(end - start), "frames": JSON(frames), "ticks": JSON(ticks),
      "renderer": JSON(renderer.rawValue), "size": JSON([JSON(size.width), JSON(size.height)]),
      "frameMs": .object([
        "p50": rounded(percentile(0.5)), "p99": rounded(percentile(0.99)), "max": rounded(longest),
      ]),
      "resolution": .object([
        "last": rounded(pacer.scale), "lowest": rounded(pacer.lowest), "changes": JSON(pacer.changes),
        "reducedSeconds": rounded(pacer.reducedSeconds),
      ]),
    ])
  }

  private func percentile(_ share: Double) -> Double {
    var seen: Int = 0
    for (bin, count) in bins.enumerated() {
      seen += count
      if Double(seen) >= share * Double(frames) {
        return min(longest, Double(bin + 1) / Self.binsPerMillisecond)
      }
    }
    return longest
  }
}

import PhaseloopBase

/// How strong any stretch of a song is, from 0 to 1: loud and full of bass, beside the loud parts of the minutes around it.
struct Strength {
  /// In seconds, to either side. In a mix, each song is then judged by itself.
  private static let reach: Int = 150
  /// The decibels over which the whole and the bass each go from nothing to full.
  private static let spans: SIMD2<Float> = [15, 20]
  private static let shares: SIMD2<Float> = [0.55, 0.45]

  private let features: SongFeatures
  /// For every ten seconds, the powers that count as full.
  private var references: [SIMD2<Float>] = []

  init(_ features: SongFeatures) {
    self.features = features
    let pairs = (0...Int(features.length)).map { powers(from: Double($0), to: Double($0 + 2)) }
    references = stride(from: 0, to: pairs.count, by: 10).map { (second: Int) in
      let around = pairs[(second - Self.reach..<second + Self.reach).clamped(to: pairs.indices)]
      // The very loudest seconds may be an accident.
      let rank = min(4, around.count / 10)
      return SIMD2(around.map(\.x).sorted(by: >)[rank], around.map(\.y).sorted(by: >)[rank])
    }
  }

  func callAsFunction(from start: Seconds, to end: Seconds) -> Float {
    let reference = reference(at: start)
    // In music with no bass, the bass says nothing.
    let floor = SIMD2(0, reference.x / 300) + 1e-9
    let ratios = (powers(from: start, to: end) + floor) / (reference + floor)
    let parts = (1.08 + SIMD2(10 * log10(ratios.x), 10 * log10(ratios.y)) / Self.spans).clamped(
      lowerBound: .zero, upperBound: .one)
    return isSilent(from: start, to: end) ? 0 : (parts * Self.shares).sum()
  }

  func isSilent(from start: Seconds, to end: Seconds) -> Bool {
    powers(from: start, to: end).x < max(1e-8, reference(at: start).x * 3e-5)
  }

  /// How much stronger the `span` after a moment is than the one before it.
  func leap(at time: Seconds, over span: Seconds) -> Float {
    self(from: time, to: time + span) - self(from: time - span, to: time)
  }

  private func reference(at time: Seconds) -> SIMD2<Float> {
    references[Int(time / 10).clamped(to: 0...references.count - 1)]
  }

  private func powers(from start: Seconds, to end: Seconds) -> SIMD2<Float> {
    let frames = features.frames(from: start, to: end)
    let sum = frames.reduce(SIMD2<Float>.zero) {
      $0 + SIMD2(SongFeatures.power(of: $1.levels.x), SongFeatures.power(of: $1.levels.y))
    }
    return sum / Float(max(1, frames.count))
  }
}

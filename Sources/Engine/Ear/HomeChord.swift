/// Finds the chord that a song lives on: one that it plays much, as it does those a fifth to either side.
struct HomeChord: Sendable {
  /// What the neighbours count for.
  private static let kinship: Float = 0.3
  /// Another chord must score this many times as much to take the place.
  private static let loyalty: Float = 1.2

  private var weights: SIMD16<Float> = .zero
  private(set) var root: Int?

  /// What was heard before is multiplied by `keep`.
  mutating func hear(_ chord: Int8, keep: Float = 1) {
    weights = weights * keep + 1e-20
    guard chord >= 0 else { return }
    weights[Int(chord)] += 1
    func score(_ root: Int) -> Float {
      weights[root] + Self.kinship * (weights[(root + 5) % 12] + weights[(root + 7) % 12])
    }
    if root.map({ score(Int(chord)) > Self.loyalty * score($0) }) ?? true { root = Int(chord) }
  }

  /// How strange `chord` is: 0 at home, and toward 1 or -1 up or down the circle of fifths.
  static func distance(of chord: Int, from home: Int) -> Float {
    let fifths = ((chord - home + 12) * 7 + 5) % 12 - 5
    return Float(fifths.signum()) * [0, 0.5, 0.62, 0.74, 0.84, 0.92, 1][abs(fifths)]
  }
}

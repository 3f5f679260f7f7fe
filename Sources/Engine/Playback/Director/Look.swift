/// The colours that a song keeps to.
struct Look: Sendable {
  /// Music with more force than this is never drawn on a light ground unasked.
  private static let palestForce: Float = 0.5
  /// What a family costs for having been that of the last look, the one before it, and so on.
  private static let repeatCosts: [Double] = [12, 6, 4, 1.5, 1, 0.5]

  /// How many came before it.
  let number: Int
  /// A position in `Wardrobe.families`.
  let family: Int
  /// If the cover's own colours are worn: the palette that is most like them. They suit the scenes that it does.
  let coverTwin: Int?
  /// Whether it was chosen for music, and not for silence.
  let hasMusic: Bool
  private let seed: Int

  /// `earlier` are the families of the looks before it. With no `ground`, it may have either.
  init(
    number: Int, of timeline: Timeline, force heard: Float?, cover: Palette?, ground: Ground?,
    after earlier: [Int]
  ) {
    let force = timeline.wishes.force(for: heard)
    let wanted = timeline.wishes.ground ?? ground ?? (force ?? 0 > Self.palestForce ? .dark : nil)
    let twin = cover.flatMap { (cover: Palette) -> Int? in
      guard cover.inks.contains(where: \.isColorful) else { return nil }
      // Hard music takes only the hues of a pale cover.
      return Wardrobe.twin(of: cover.inks) { $0.ground == wanted ?? Ground(cover.ground) }
    }
    var random = SeededRandom(timeline.seed, number, 2)
    let costs = Wardrobe.families.enumerated().map { (position: Int, family: Wardrobe.Family) in
      var cost =
        random.next(in: 0...1) + (family.ground == .light ? 0.1 : 0)
        + (wanted ?? family.ground == family.ground ? 0 : 100)
      let isCovers = twin.map { Wardrobe.palettes[$0].family } == position
      cost += isCovers ? -3 : 25 * Double(force.map(family.misfit) ?? 0)
      for (weight, before) in zip(Self.repeatCosts, earlier.reversed()) where before == position {
        cost += weight
      }
      if let last = earlier.last, Wardrobe.distance(betweenFamily: last, and: position) < 0.09 { cost += 1 }
      return cost
    }
    let family = costs.indexOfLeast
    self.number = number
    seed = timeline.seed
    self.family = family
    hasMusic = heard != nil
    let isWorn = cover.map { Ground($0.ground) } == Wardrobe.families[family].ground
    coverTwin = twin.flatMap { isWorn && Wardrobe.palettes[$0].family == family ? $0 : nil }
  }

  var ground: Ground { Wardrobe.families[family].ground }

  /// From 0 to 1, and the same all through the look, so that it has its favourites.
  func distaste(forEntry index: Int) -> Double { whim(index) }

  func distaste(forPalette position: Int) -> Double { whim(-1 - position) }

  private func whim(_ key: Int) -> Double {
    var random = SeededRandom(seed, number, key &* 8 &+ 3)
    return random.next(in: 0...1)
  }
}

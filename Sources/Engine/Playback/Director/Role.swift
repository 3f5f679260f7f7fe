import PhaseloopBase

/// What a director knows of an entry. None of it depends on the palette that the user has set, so neither do the scenes that come.
struct Role: Sendable {
  let entry: Timeline.Entry
  let kind: String
  /// For each of the wardrobe's palettes.
  private let suits: [Bool]
  private let ownGround: Ground
  /// The family that its own colours belong to, if they keep to one.
  private let ownFamily: Int?

  init(_ entry: Timeline.Entry) {
    self.entry = entry
    let scene = entry.scene
    kind = entry.kind ?? (scene.flow != nil ? "smoke" : scene.layers[scene.layers.count - 1].shape.name)
    // A look can wear nothing but what it has on.
    suits = Wardrobe.palettes.map { !entry.isLook && scene.isSuited(by: $0.palette) }
    ownGround = Ground(entry.isLook ? scene.shownGround : scene.background.gradient.middle)
    let colors = scene.layers.flatMap {
      ($0.settings.colors(Layer.color) ?? []) + ($0.settings.colors(Layer.fillColor) ?? [])
    }
    ownFamily = Wardrobe.family(of: colors.map(Oklab.init), on: ownGround)
  }

  /// What it may wear in a look, without leaving its family.
  func dresses(in look: Look) -> [Shot.Dress] {
    let palettes = suits.indices.filter { suits[$0] && Wardrobe.palettes[$0].family == look.family }
    return palettes.map(Shot.Dress.wardrobe) + (isAtHome(in: look) ? [.own] : [])
      + (look.coverTwin.map { suits[$0] } == true ? [.cover] : [])
  }

  /// With no song to keep a look for, any scene may wear its own colours.
  private func isAtHome(in look: Look) -> Bool {
    look.hasMusic && !entry.isLook ? ownFamily == look.family : ownGround == look.ground
  }

  /// How badly it goes with some music. A cost of 10 or more is paid only for want of a choice.
  func misfit(to passage: Passage, in look: Look) -> Double {
    // An entry with a time plays only then.
    var cost = (entry.start != nil ? 1000.0 : 0) - (entry.isFavourite ? 0.6 : 0)
    if ownFamily == look.family { cost -= 0.3 }
    if let wanted = passage.mood, entry.mood ?? wanted != wanted { cost += 30 }
    if let wanted = passage.part, entry.parts?.contains(wanted) == false { cost += 20 }
    if entry.isForDrops != passage.isDrop {
      cost += passage.isDrop ? 12 : passage.mood == nil && look.hasMusic ? 1 : 0.3
    }
    return cost + (dresses(in: look).isEmpty ? 40 : 0)
  }

  /// A scene's own colours were made for it, and a cover's for the song, so they have a head start.
  func misfit(of dress: Shot.Dress, in look: Look) -> Double {
    func distance(to family: Int) -> Double {
      guard Wardrobe.families[family].ground == look.ground else { return 200 }
      return family == look.family
        ? 0 : 10 + 50 * Double(Wardrobe.distance(betweenFamily: family, and: look.family))
    }
    return switch dress {
    case .own: isAtHome(in: look) ? -0.6 : ownGround == look.ground ? 30 : 90
    case .cover: look.coverTwin.map { suits[$0] } == true ? -1.5 : .infinity
    case .wardrobe(let position):
      distance(to: Wardrobe.palettes[position].family) + look.distaste(forPalette: position) / 2
        + (suits[position] ? 0 : 100)
    }
  }
}

import PhaseloopBase

/// Chooses shots. It is a value, and the same seed and music give the same show.
///
/// It chooses as if nothing were left out, and then replaces what is. So leaving something out changes no other shot.
struct Director: Sendable {
  private struct Pair: Hashable {
    let index: Int
    let dress: Shot.Dress
  }

  /// A song has this many scenes, unless its music calls for another.
  private static let handful: Int = 5
  /// After so many shots a favourite is welcome again. Any other scene waits until all have had their turn.
  private static let favouriteRest: Double = 10
  private static let dresses: [Shot.Dress] =
    [.own, .cover] + Wardrobe.palettes.indices.map(Shot.Dress.wardrobe)

  /// Its wishes may change, and it may get more entries at its end.
  var timeline: Timeline { didSet { roles = timeline.entries.map(Role.init) } }
  private(set) var look: Look
  /// How many shots that look has had.
  private(set) var shotsOfLook: Int = 0
  private var roles: [Role]
  private var count: Int = 0
  /// The latest last.
  private var families: [Int] = []
  private var last: Shot?
  /// The scenes of this look, and what its themes had.
  private var cast: Set<Int> = []
  private var themes: [Passage.Theme: Pair] = [:]
  /// The number of the last shot that had each.
  private var lastOfEntry: [Int: Int] = [:]
  private var lastOfPair: [Pair: Int] = [:]

  /// Until it knows of any music, its ground is dark.
  init(_ timeline: Timeline) {
    self.timeline = timeline
    roles = timeline.entries.map(Role.init)
    look = Look(number: 0, of: timeline, force: nil, cover: nil, ground: .dark, after: [])
  }

  var wishes: Wishes { timeline.wishes }

  mutating func beginLook(force: Float?, cover: Palette? = nil, ground: Ground? = nil) {
    // What was on while a song was still being analysed must not keep it from its colours.
    if look.hasMusic || shotsOfLook > 1 { families = families.suffix(8) + [look.family] }
    look = Look(
      number: look.number + 1, of: timeline, force: force, cover: cover, ground: ground, after: families)
    shotsOfLook = 0
    cast = []
    themes = [:]
  }

  /// Goes back to a shot that was planned, to choose what else might follow it.
  mutating func carryOn(from shot: Shot) {
    look = shot.look
    last = shot
    cast = []
  }

  // MARK: Choosing

  /// With no `cover`, the cover's colours are not worn.
  mutating func shoot(_ passage: Passage, mayWearCover: Bool = true) -> Shot {
    var random = SeededRandom(timeline.seed, count)
    let returning = passage.theme.flatMap { themes[$0] }
    let index = roles.indices.map { (index: Int) in
      cost(ofEntry: index, for: passage) + random.next(in: 0...0.3) - (index == returning?.index ? 8 : 0)
    }.indexOfLeast
    func isAllowed(_ dress: Shot.Dress) -> Bool { mayWearCover || dress != .cover }
    let kept = returning.flatMap { $0.index == index && isAllowed($0.dress) ? $0.dress : nil }
    let transition = transition(into: passage, using: &random)
    var shot = Shot(number: count, look: look, passage: passage, index: index, transition: transition)
    shot.dress = kept ?? chooseDress(for: shot, among: isAllowed)
    return note(shot)
  }

  /// For an entry that plays as it is.
  mutating func shoot(entry index: Int, in passage: Passage) -> Shot {
    note(Shot(number: count, look: look, passage: passage, index: index, dress: nil, transition: .dissolve))
  }

  private mutating func note(_ shot: Shot) -> Shot {
    let pair = Pair(index: shot.index, dress: shot.dress ?? .own)
    if let theme = shot.passage.theme, shot.dress != nil { themes[theme] = themes[theme] ?? pair }
    lastOfEntry[shot.index] = count
    lastOfPair[pair] = count
    cast.insert(shot.index)
    last = shot
    count += 1
    shotsOfLook += 1
    return shot
  }

  private func cost(ofEntry index: Int, for passage: Passage) -> Double {
    let role = roles[index]
    let isFavourite = role.entry.isFavourite
    var cost = role.misfit(to: passage, in: look) + look.distaste(forEntry: index)
    if index == last?.index { cost += 100 }
    if role.kind == last.map({ roles[$0.index].kind }) { cost += 10 }
    if !isFavourite, !role.dresses(in: look).contains(where: { isFresh(Pair(index: index, dress: $0)) }) {
      cost += 5
    }
    let age = lastOfEntry[index].map { Double(count - $0) } ?? .infinity
    guard cast.contains(index) else {
      let alike = cast.count { roles[$0].kind == role.kind }
      return cost + 0.25 * Double(alike) + 4
        * max(0, 1 - age / (isFavourite ? Self.favouriteRest : Double(roles.count)))
        + (cast.count < Self.handful ? 0 : 5)
    }
    // A scene belongs to its theme, until the cast is complete.
    return cost + 6 / age + (cast.count < Self.handful ? 5 : 0)
  }

  private func isFresh(_ pair: Pair) -> Bool { lastOfPair[pair].map { count - $0 > 400 } ?? true }

  private func chooseDress(for shot: Shot, among isAllowed: (Shot.Dress) -> Bool) -> Shot.Dress {
    var random = SeededRandom(timeline.seed, shot.number, 4)
    let costs = Self.dresses.map { (dress: Shot.Dress) in
      roles[shot.index].misfit(of: dress, in: shot.look) + random.next(in: 0...1.2)
        + (isFresh(Pair(index: shot.index, dress: dress)) ? 0 : 4) + (isAllowed(dress) ? 0 : .infinity)
    }
    return Self.dresses[costs.indexOfLeast]
  }

  /// Never the same twice running, but for the cuts of drops.
  private func transition(into passage: Passage, using random: inout SeededRandom) -> Transition {
    guard !passage.isDrop else { return .cut }
    let other: Transition = passage.mood == .calm ? .dissolve : .zoom
    let all: [Transition] = [.morph, .morph, .morph, .dissolve, other, other]
    let choices = all.filter { $0 != last?.transition }
    return choices[Int(random.next() % UInt64(choices.count))]
  }

  // MARK: Leaving out

  /// Some shots in a row, with stand-ins for the scenes and palettes that the user does not want.
  func leavingOut(from shots: [Shot]) -> [Shot] {
    var shots = shots
    let isLeftOut = timeline.entries.map(wishes.leavesOut)
    let chosen = Dictionary(grouping: shots, by: \.look.number).mapValues { Set($0.map(\.index)) }
    // For each look, the scene that each stand-in stands in for.
    var standIns: [Int: [Int: Int]] = [:]
    func isWanted(_ dress: Shot.Dress) -> Bool { dress.name.map(wishes.without.contains) != true }
    for (place, shot) in shots.enumerated() {
      let look = shot.look
      if isLeftOut[shot.index] {
        let neighbours = [place - 1, place + 1].filter(shots.indices.contains).map { shots[$0].index }
        shots[place].index =
          roles.indices.map { (index: Int) in
            var cost = roles[index].misfit(to: shot.passage, in: look) + look.distaste(forEntry: index)
            if let original = standIns[look.number]?[index] { cost += original == shot.index ? -3 : 3 }
            if chosen[look.number]?.contains(index) == true { cost += 4 }
            if neighbours.contains(where: { roles[$0].kind == roles[index].kind }) { cost += 10 }
            return cost + (neighbours.contains(index) ? 100 : 0) + (isLeftOut[index] ? .infinity : 0)
          }.indexOfLeast
        standIns[look.number, default: [:]][shots[place].index] = shot.index
      }
      guard isLeftOut[shot.index] || shot.dress.map(isWanted) == false else { continue }
      shots[place].dress = chooseDress(for: shots[place]) {
        isWanted($0) && ($0 != .cover || shot.dress == .cover)
      }
    }
    return shots
  }
}

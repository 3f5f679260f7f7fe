import PhaseloopBase

/// Chooses what a playlist shows next, and in which colours. It is a value, and the same seed and music give the same show.
struct Director: Sendable {
  /// Why the scene changes.
  struct Call: Sendable {
    var mood: Timeline.Entry.Mood?
    /// Within a long section, the mood is only a leaning, or a loud song would never see half of the scenes.
    var isStrict: Bool = true
    var isDrop: Bool = false
    /// The same for music that comes back.
    var theme: Int?
  }

  /// An entry, and a place in `Wardrobe.palettes`, or nil for its own colours.
  struct Look: Equatable, Sendable {
    let index: Int
    let palette: Int?
  }

  private static let memory: Int = 400

  var random: SeededRandom
  /// The latest last.
  private var shown: [(look: Look, kind: String, tone: Wardrobe.Tone)] = []
  private var themes: [Int: Look] = [:]
  private var lastTransition: Transition?

  init(seed: Int) { random = SeededRandom(seed, 24) }

  mutating func forgetThemes() { themes = [:] }

  mutating func choose(among entries: [Timeline.Entry], for call: Call) -> Look {
    let returning = call.theme.flatMap { themes.removeValue(forKey: $0) }.flatMap { (look: Look) in
      entries.indices.contains(look.index) && !shown.suffix(2).contains { $0.look.index == look.index }
        && entries[look.index].kindOrShape != shown.last?.kind
        && (entries[look.index].isForDrops || !call.isDrop) ? look : nil
    }
    let index = returning?.index ?? chooseEntry(among: entries, for: call)
    let look = returning ?? Look(index: index, palette: choosePalette(for: entries[index], at: index))
    if let theme = call.theme, call.mood == .wild, returning == nil { themes[theme] = look }
    note(look, of: entries[index])
    return look
  }

  mutating func note(_ look: Look, of entry: Timeline.Entry) {
    shown =
      shown.suffix(Self.memory) + [
        (look, entry.kindOrShape, Wardrobe.tone(of: look.palette, on: entry.scene))
      ]
  }

  /// Never the same twice running.
  mutating func chooseTransition(for call: Call) -> Transition {
    let choices: [Transition] = [
      .morph, .morph, .morph, .dissolve, call.mood == .calm ? .dissolve : .zoom, .zoom,
    ].filter { $0 != lastTransition }
    lastTransition = call.isDrop ? .cut : choices[Int(random.next() % UInt64(choices.count))]
    return lastTransition ?? .dissolve
  }

  private mutating func chooseEntry(among entries: [Timeline.Entry], for call: Call) -> Int {
    let costs = entries.indices.map { (index: Int) in
      let entry = entries[index]
      let since = shown.reversed().firstIndex { $0.look.index == index }.map { shown.count - $0.base } ?? .max
      var cost = random.next(in: 0...1) - (entry.isFavourite ? 0.6 : 0)
      cost += since == 0 ? 100 : 4 * max(0, 1 - Double(since) / Double(entries.count))
      for (weight, earlier) in zip([5, 0.9, 0.3], shown.reversed()) where earlier.kind == entry.kindOrShape {
        cost += weight
      }
      if let mood = call.mood, entry.mood ?? mood != mood { cost += call.isStrict ? 10 : 1.2 }
      if entry.isForDrops != call.isDrop { cost += call.isDrop ? 8 : 0.5 }
      return cost + (entry.start == nil ? 0 : 1000)
    }
    return costs.map(-).indexOfGreatest
  }

  /// A scene's own colours were made for it, so they have a head start.
  private mutating func choosePalette(for entry: Timeline.Entry, at index: Int) -> Int? {
    guard entry.take == nil, !entry.scene.hasPalette else { return nil }
    let choices = [nil] + Wardrobe.palettes.indices.map(Optional.some)
    let costs = choices.map { (palette: Int?) in
      let tone = Wardrobe.tone(of: palette, on: entry.scene)
      var cost = random.next(in: 0...1) - (palette == nil ? 0.6 : 0) + (tone == .purple ? 0.3 : 0)
      for (weight, earlier) in zip([2, 0.3], shown.reversed()) where earlier.tone == tone { cost += weight }
      if palette != nil, shown.suffix(12).contains(where: { $0.look.palette == palette }) { cost += 1 }
      return cost + (shown.contains { $0.look == Look(index: index, palette: palette) } ? 3 : 0)
    }
    return choices[costs.map(-).indexOfGreatest]
  }
}

extension Timeline.Entry {
  fileprivate var kindOrShape: String {
    kind ?? (scene.flow != nil ? "smoke" : scene.layers[scene.layers.count - 1].shape.name)
  }
}

extension Scene {
  /// Whether its file, a playlist or `--set` has chosen one.
  fileprivate var hasPalette: Bool {
    ownPalette != nil
      || [Self.palette, Self.namedPalette].contains { settings.isGiven(settings.declaredIndex(of: $0)) }
  }
}

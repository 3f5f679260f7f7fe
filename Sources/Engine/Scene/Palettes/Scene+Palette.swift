import PhaseloopBase

/// A palette that a scene's file spells out.
enum OwnPalette: Sendable {
  case colors(Palette)
  case picture(path: String)
}

// The key `palette` takes a number or a formula, a name, a list of colours or a picture's path.
extension Scene {
  private static let pictureSuffixes: [String] = [
    "png", "jpg", "jpeg", "webp", "gif", "tif", "tiff", "bmp", "svg", "avif", "mp3", "flac", "ogg", "opus",
    "m4a",
  ]

  /// The place among the named palettes. The numbers wrap after their eighth, so the names count apart from them.
  /// A file has no such key, and no dial can have its name.
  package static let namedPalette: Parameter = .number(
    "named palette", 0, range: 0...Double(Palette.named.count), grain: .morphed, scope: .scene, "")

  /// The palettes that a key counts round, plus one for none; nil for any other key.
  package static func cycle(ofKey key: String) -> Double? {
    key == palette.key ? NumberedPalette.all.cycle : key == namedPalette.key ? Palette.named.cycle : nil
  }

  /// The values of `palette` and `namedPalette` that choose a built-in palette.
  package static func places(ofPalette text: String) -> (number: Double, name: Double)? {
    NumberedPalette.all.firstIndex { $0.name.matches(text) }.map { (Double($0 + 1), 0) }
      ?? Palette.named.firstIndex { $0.name.matches(text) }.map { (0, Double($0 + 1)) }
  }

  /// What the palette button goes to from these places: through the numbered palettes, the named ones, and back to
  /// the scene's own colours.
  package static func palette(afterNumber number: Double, name: Double) -> (number: Double, name: Double) {
    guard NumberedPalette.all.palette(at: number) != nil else {
      return Palette.named.palette(at: name) == nil ? (number + 1, name) : (number, name + 1)
    }
    let isLast = NumberedPalette.all.palette(at: number + 1) == nil
    return (number + 1, isLast && Palette.named.palette(at: name) == nil ? name + 1 : name)
  }

  package static func nameOfPalette(number: Double, name: Double) -> String? {
    NumberedPalette.all.palette(at: number)?.name ?? Palette.named.palette(at: name)?.name
  }

  mutating func setPalette(_ field: Field) throws {
    settings[Self.palette] = nil
    settings[Self.namedPalette] = nil
    ownPalette = nil
    func spell(_ colors: [Color]) { ownPalette = .colors(Palette(colors: colors)) }
    if case .array = field.json.content {
      return spell(try field.elements(count: 1...Parameter.mostColors).map { try $0.color() })
    }
    do {
      settings[Self.palette] = try Self.palette.read(field, in: vocabulary)
    } catch {
      guard case .string(let whole) = field.json.content, case let text = whole.trimmed else { throw error }
      let words = text.split { $0 == "," || $0.isWhitespace }.map(String.init)
      if let places = Self.places(ofPalette: text) {
        settings[places.name == 0 ? Self.palette : Self.namedPalette] = .number(
          max(places.number, places.name))
      } else if let palette = Wardrobe.palette(named: text) {
        ownPalette = .colors(palette)
      } else if text.matches(Palette.coverName) || text == NowPlaying.coverPath {
        ownPalette = .picture(path: NowPlaying.coverPath)
      } else if Self.pictureSuffixes.contains(where: { text.lowercased().hasSuffix("." + $0) }) {
        ownPalette = .picture(path: field.locate(text))
      } else if text.hasPrefix("#")
        || (!words.isEmpty && words.allSatisfy { (try? Color(parsing: $0)) != nil })
      {
        spell(
          try reporting(at: field.place) { try words.prefix(Parameter.mostColors).map(Color.init(parsing:)) })
      } else if FormulaParser.isName(text) {
        throw field.problem(
          "unknown palette \(quoted(text))" + suggestion(for: text, among: Palette.allNames))
      } else {
        throw error
      }
    }
  }

  /// Nil if the key is a number or a formula. What a palette of another kind hides is left out.
  var paletteJSON: JSON? {
    guard settings[Self.palette]?.formula == nil,
      NumberedPalette.all.palette(at: settings.number(Self.palette)) == nil
    else { return nil }
    if let named = Palette.named.palette(at: settings.number(Self.namedPalette)) { return JSON(named.name) }
    switch ownPalette {
    case .colors(let palette):
      return palette.name.isEmpty ? JSON(palette.colors.map { JSON($0.text) }) : JSON(palette.name)
    case .picture(let path): return JSON(path == NowPlaying.coverPath ? Palette.coverName : path)
    case nil: return nil
    }
  }

  /// What the key `palettes` may list. A ground stands for every palette that has it, and a minus sign takes one out.
  static let suitingNames: [String] =
    Ground.allCases.map(\.rawValue) + Wardrobe.names + Wardrobe.names.map { "-" + $0 }

  /// Whether a director may dress it in a palette. Where a dial or a let has that name, the name means that.
  func isSuited(by palette: Palette) -> Bool {
    let list = suitingPalettes ?? Ground.allCases.map(\.rawValue)
    let isOnlyExceptions = !list.isEmpty && list.allSatisfy { $0.hasPrefix("-") }
    let isListed =
      isOnlyExceptions || list.contains(palette.name) || list.contains(Ground(palette.ground).rawValue)
    return isListed && !list.contains("-" + palette.name) && !vocabulary.dials.contains(palette.name)
      && vocabulary.definitions[palette.name] == nil
  }

  /// The same scene with the colours of its picture or cover spelled out, and with no path that it can do without.
  package func standingAlone(with sleeve: Sleeve) -> Scene {
    var scene = self
    scene.schema = nil
    guard !palettePath.isEmpty else { return scene }
    let palette = sleeve.image(at: palettePath, size: Palette.sampleSize, covering: false).map(Palette.init)
    scene.ownPalette = palette.map(OwnPalette.colors)
    return scene
  }

  /// What it is drawn on, with its palette.
  var shownGround: Color {
    PaletteMix(for: self, listed: listedPalette, valueOf: settings.number).background.middle
  }

  var listedPalette: Palette? { if case .colors(let palette) = ownPalette { palette } else { nil } }

  var palettePath: String {
    if case .picture(let path) = ownPalette { path } else { "" }
  }

  /// Whether something solid, such as a sun, shines among its other layers.
  var hasHighlights: Bool {
    let level = Oklab(background.gradient.middle).lightness + Recoloring.highlight
    return layers.contains { !$0.isSolid && !$0.shape.isArtwork || $0.solidLightness < level }
      && layers.contains { $0.isSolid && $0.solidLightness > level }
  }
}

extension Layer {
  /// Whether it fills areas with a colour that hides what is behind them.
  var isSolid: Bool {
    guard settings.choice(Layer.fill, or: Fill.none) != .none,
      settings.colors(Layer.fillColor)?.isEmpty != true,
      settings.choice(Layer.blend, or: Blend.normal) == .normal
    else { return false }
    return settings[Layer.fillAlpha]?.formula == nil
      && settings.number(Layer.fillAlpha) * settings.number(Layer.alpha) >= 0.9
  }

  /// The mean of its fill's colours.
  fileprivate var solidLightness: Float {
    guard isSolid, let colors = settings.colors(Layer.fillColor) ?? settings.colors(Layer.color) else {
      return 1
    }
    return colors.reduce(0) { $0 + Oklab($1).lightness } / Float(colors.count)
  }
}

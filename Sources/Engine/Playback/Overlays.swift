import PhaseloopBase

/// The scenes that are drawn over the show, and what an operator has done to their layers.
package struct Overlays: Sendable {
  /// A layer of one of them.
  package struct Place: Hashable, Sendable {
    let overlay: Int
    let layer: Int
  }

  /// New words must be typeset, so a flood of them is taken up only this often.
  private static let textPause: Int = Tick.count(in: 0.1)

  package private(set) var entries: [Timeline.Entry]
  private var levels: [Place: (now: Double, target: Double, step: Double)] = [:]
  private var texts: [Place: String] = [:]
  private var textWait: Int = 0

  init(_ entries: [Timeline.Entry]) { self.entries = entries }

  var isOperated: Bool { !levels.isEmpty || !texts.isEmpty }

  /// Of the layers that have this name, or this position in digits.
  package func places(ofLayer name: String, needsText: Bool) -> [Place] {
    entries.map(\.scene).enumerated().compactMap { (overlay: Int, scene: Scene) in
      guard let layer = try? scene.layerIndex(name), !needsText || scene.layers[layer].shape.isText else {
        return nil
      }
      return Place(overlay: overlay, layer: layer)
    }
  }

  package mutating func fade(_ place: Place, to target: Double, over seconds: Seconds) {
    let now = levels[place]?.now ?? 1
    levels[place] = (now, target, abs(target - now) / max(1, seconds * Double(Tick.rate)))
  }

  package mutating func reword(_ place: Place, to text: String) { texts[place] = text }

  /// Returns what to show in place of `stages`, whose time carries on.
  mutating func replace(with others: [Timeline.Entry], after stages: [Stage]) -> [Stage] {
    if others.map(\.name) == entries.map(\.name) {
      let matches = zip(entries, others).map { LayerMatch(from: $0.scene, to: $1.scene) }
      (levels, texts) = (levels.moved(by: matches), texts.moved(by: matches))
    } else {
      (levels, texts) = ([:], [:])
    }
    defer { entries = others }
    return others.enumerated().map { (index: Int, entry: Timeline.Entry) in
      guard index < min(stages.count, entries.count) else { return entry.stage }
      let isSame = entry.name == entries[index].name && entry.files == entries[index].files
      return isSame ? stages[index] : stages[index].reloaded(with: entry.scene)
    }
  }

  /// The stages as they should be in this tick. Nil if that is as they are.
  mutating func tick(_ stages: [Stage]) -> [Stage]? {
    var stages = stages
    textWait = max(0, textWait - 1)
    var hasChanged = textWait == 0 && !texts.isEmpty
    if hasChanged {
      for (place, text) in texts { stages[place.overlay].reword(layer: place.layer, to: text) }
      (texts, textWait) = ([:], Self.textPause)
    }
    for (place, level) in levels {
      let now = level.target.clamped(to: level.now - level.step...level.now + level.step)
      levels[place]?.now = now
      if stages[place.overlay].layerLevels.updateValue(now, forKey: place.layer) != now { hasChanged = true }
    }
    return hasChanged ? stages : nil
  }
}

extension Dictionary where Key == Overlays.Place {
  /// To where an edit has put each layer. There is a match for each overlay.
  fileprivate func moved(by matches: [LayerMatch]) -> Self {
    reduce(into: [:]) { (moved: inout Self, pair: Element) in
      guard let layer = matches[pair.key.overlay].position(ofOldLayer: pair.key.layer) else { return }
      moved[Key(overlay: pair.key.overlay, layer: layer)] = pair.value
    }
  }
}

extension Stage {
  /// The words go in as `text`, which is never a template, a formula or a path.
  fileprivate mutating func reword(layer: Int, to text: String) {
    var edited = scene
    for (key, value) in [("text", text), ("template", "")] {
      try? Override(key: "\(layer).\(key)", text: value).apply(to: &edited)
    }
    self = reloaded(with: edited)
  }
}

import PhaseloopBase
import PhaseloopEngine

/// What someone who runs a show over OSC has set, beside what the hands can do.
package struct Operator {
  package enum Order {
    case hold(Bool)
    /// Nil leaves it to the playlist again.
    case fade(Seconds?)
    case transition(Transition?)
    /// On the next bar line. Nil is whatever would come next.
    case cue(ListedScene?)
    case black(Bool)
    case overlayAlpha(layer: String, Double, over: Seconds)
    case overlayText(layer: String, String)
  }

  /// In characters.
  static let longestText: Int = 200
  static let longestFade: Seconds = 60
  /// New words must be typeset, so a flood of them is taken up only this often.
  private static let textPause: Int = Tick.count(in: 0.1)

  var fade: Seconds?
  var transition: Transition?
  private var cue: (scene: ListedScene?, beat: Double)?
  /// By the position of the overlay's layer.
  private var levels: [Int: (now: Double, target: Double, step: Double)] = [:]
  private var texts: [Int: String] = [:]
  private var textWait: Int = 0

  /// How to change the scene, in place of the way that was planned. The fade is in ticks.
  func restyled(fade planned: Int, by usual: Transition, otherwise least: Int) -> (
    fade: Int, transition: Transition
  ) {
    guard transition != .cut else { return (0, .dissolve) }
    return (
      fade.map(Tick.count) ?? (transition != nil && planned == 0 ? least : planned), transition ?? usual
    )
  }

  mutating func cueOnNextBar(_ scene: ListedScene?, on stage: Stage) {
    cue = (scene, ((stage.beatClock.beats() / Beat.perBar).rounded(.down) + 1) * Beat.perBar)
  }

  /// It is due in the tick that takes the count past the bar line, or at once if the count has been set back.
  mutating func dueCue(on stage: Stage) -> ListedScene?? {
    guard let left = cue.map({ $0.beat - stage.beatClock.beats() }),
      left <= stage.beatClock.bpm / Beat.ticksPerMinute || left > 2 * Beat.perBar
    else { return nil }
    return cue.take().map(\.scene)
  }

  mutating func fade(layer: Int, to target: Double, over seconds: Seconds) {
    let now = levels[layer]?.now ?? 1
    levels[layer] = (now, target, abs(target - now) / max(1, seconds * Double(Tick.rate)))
  }

  mutating func reword(layer: Int, to text: String) { texts[layer] = text }

  var hasLayers: Bool { !levels.isEmpty || !texts.isEmpty }

  /// For another overlay.
  mutating func forgetLayers() { (levels, texts) = ([:], [:]) }

  /// The overlay as it should be in this tick. Nil if that is as it is.
  mutating func tick(overlay: Stage) -> Stage? {
    var changed: Stage?
    textWait = max(0, textWait - 1)
    if textWait == 0, !texts.isEmpty {
      var scene = overlay.scene
      // The words go in as `text`, which is never a template, a formula or a path.
      for (layer, text) in texts {
        for (key, value) in [("text", text), ("template", "")] {
          try? Override(key: "\(layer).\(key)", text: value).apply(to: &scene)
        }
      }
      (changed, texts, textWait) = (overlay.reloaded(with: scene), [:], Self.textPause)
    }
    for (layer, level) in levels {
      levels[layer]?.now = level.target.clamped(to: level.now - level.step...level.now + level.step)
    }
    guard case let wanted = levels.mapValues(\.now), wanted != (changed ?? overlay).layerLevels else {
      return changed
    }
    changed = changed ?? overlay
    changed?.layerLevels = wanted
    return changed
  }
}

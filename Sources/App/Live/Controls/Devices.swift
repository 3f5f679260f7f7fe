import GameLoop
import Numerics
import Scene

/// What the player is asking for in one tick, whatever they play on.
package struct Intent: Sendable {
  /// Rates in -1...1, in the order of `StickAxis`. Right and up are positive.
  package var sticks: SIMD4<Double> = .zero
  package var swell: Double = 0
  package var slow: Double = 0
  package var alpha: Double = 0
  /// With the panel open: the direction that the d-pad or arrows are held in.
  package var arrows: SIMD2<Int> = .zero
  package var taps: [Control] = []
  package var holds: [Control] = []

  package init() {}

  package var isMoving: Bool { sticks != .zero || swell > 0 || slow > 0 || alpha != 0 || arrows != .zero }
}

/// The state of the keyboard and every pad, gathered from events and read once a tick.
package struct Devices {
  private struct Press {
    let control: Control
    /// Where it points, for the d-pad and the arrow keys.
    let arrow: SIMD2<Int>
    var ticks: Int = 0
    /// A press counts for a tick even if it is released before one comes.
    var isReleased: Bool = false
  }

  private struct Source: Hashable {
    /// Nil for the keyboard.
    let pad: Int?
    let name: String
  }

  /// Controls that mean something else when held, and after how long. Their tap fires on release.
  private static let holdTimes: [Control: Seconds] = [.undo: 0.6, .record: 0.8, .help: 1.5]
  private static let arrows: [String: SIMD2<Int>] = [
    "up": [0, 1], "down": [0, -1], "left": [-1, 0], "right": [1, 0], "dpup": [0, 1], "dpdown": [0, -1],
    "dpleft": [-1, 0], "dpright": [1, 0],
  ]
  /// A key takes this long to push its axis to full tilt.
  private static let ramp: Seconds = 0.15

  private let bindings: Bindings
  private var presses: [(source: Source, press: Press)] = []
  /// For each pad: the sticks in the order of `StickAxis`, then swell and slow.
  private var padAxes: [Int: SIMD8<Double>] = [:]
  private var keyAxes: SIMD8<Double> = .zero
  private var isControlDown: Bool = false

  package init(bindings: Bindings) { self.bindings = bindings }

  // MARK: Events

  package mutating func key(_ name: String, isDown: Bool, withControl: Bool) {
    isControlDown = withControl
    set(
      Source(pad: nil, name: name), to: bindings.keys[withControl ? "ctrl+" + name : name], isDown: isDown,
      hasArrow: !withControl)
  }

  package mutating func button(_ name: String, ofPad pad: Int, isDown: Bool) {
    set(Source(pad: pad, name: name), to: bindings.pad[name], isDown: isDown, hasArrow: true)
  }

  /// `value` is -1...1, with down positive as pads report it.
  package mutating func axis(_ name: String, ofPad pad: Int, value: Double) {
    guard let control = bindings.pad[name] else { return }
    if let index = [.leftX, .leftY, .rightX, .rightY, .swell, .slow].firstIndex(of: control) {
      padAxes[pad, default: .zero][index] = name.hasSuffix("y") ? -value : value
    } else if value > 0.6 || value < 0.4 {
      button(name, ofPad: pad, isDown: value > 0.5)
    }
  }

  /// Lets go of everything on a pad that was unplugged, or for nil on the keyboard, without firing any tap.
  package mutating func release(pad: Int?) {
    presses.removeAll { $0.source.pad == pad && !$0.press.isReleased }
    if let pad { padAxes[pad] = nil } else { isControlDown = false }
  }

  private mutating func set(_ source: Source, to control: Control?, isDown: Bool, hasArrow: Bool) {
    if let index = presses.firstIndex(where: { $0.source == source && !$0.press.isReleased }) {
      presses[index].press.isReleased = !isDown
    } else if isDown, let control {
      presses.append(
        (source, Press(control: control, arrow: hasArrow ? Self.arrows[source.name] ?? .zero : .zero)))
    }
  }

  // MARK: Ticks

  package mutating func tick(isPanelOpen: Bool) -> Intent {
    var intent = Intent()
    var held: UInt64 = 0
    for index in presses.indices {
      let (source, press) = presses[index]
      presses[index].press.ticks += 1
      if isPanelOpen && press.arrow != .zero {
        intent.arrows = press.arrow
        continue
      }
      if source.pad != nil || !isControlDown { held |= press.control.bit }
      if let holdTicks = Self.holdTimes[press.control].map(Tick.count) {
        if press.ticks == holdTicks { intent.holds.append(press.control) }
        if press.isReleased && press.ticks < holdTicks { intent.taps.append(press.control) }
      } else if press.ticks == 0 {
        intent.taps.append(press.control)
      }
    }
    presses.removeAll(where: \.press.isReleased)
    rampKeyAxes(held: held)

    var axes: SIMD8<Double> = keyAxes
    for pad in padAxes.values { axes += shaped(pad) }
    axes.clamp(lowerBound: -SIMD8.one, upperBound: .one)
    intent.sticks = axes.lowHalf
    intent.swell = axes[4]
    intent.slow = axes[5]
    intent.alpha = axes[6]
    return intent
  }

  private mutating func rampKeyAxes(held: UInt64) {
    guard held != 0 || keyAxes != .zero else { return }
    func push(_ plus: Control, _ minus: Control? = nil) -> Double {
      (held & plus.bit != 0 ? 1 : 0) - (held & (minus?.bit ?? 0) != 0 ? 1 : 0)
    }
    let targets = SIMD8<Double>(
      push(.leftRight, .leftLeft), push(.leftUp, .leftDown), push(.rightRight, .rightLeft),
      push(.rightUp, .rightDown),
      push(.swell), push(.slow), push(.alphaUp, .alphaDown), 0)
    for axis in 0..<7 {
      // A rate stops the moment that its key is let go, so a value lands where it was seen.
      let step: Double = targets[axis] == 0 && axis != 4 && axis != 5 ? 1 : Tick.duration / Self.ramp
      keyAxes[axis] = targets[axis].clamped(to: keyAxes[axis] - step...keyAxes[axis] + step)
    }
  }

  private func shaped(_ pad: SIMD8<Double>) -> SIMD8<Double> {
    var result: SIMD8<Double> = .zero
    result.lowHalf = SIMD4(
      lowHalf: response(to: pad.lowHalf.lowHalf), highHalf: response(to: pad.lowHalf.highHalf))
    for trigger in 4...5 { result[trigger] = ((pad[trigger] - 0.06) / 0.9).clamped(to: 0...1) }
    for axis in bindings.inverted { result[axis.index] *= -1 }
    return result
  }

  /// A radial dead zone, rescaled so that movement starts from nothing at its edge. The response is mostly
  /// cubic, so a light touch trims; and a push along one axis does not leak into the other.
  private func response(to stick: SIMD2<Double>) -> SIMD2<Double> {
    let tilt: Double = (stick * stick).sum().squareRoot()
    guard tilt > bindings.deadZone else { return .zero }
    let travel: Double = min(1, (tilt - bindings.deadZone) / (0.98 - bindings.deadZone))
    func share(_ part: Double) -> Double { max(0, abs(part) / tilt - 0.2) / 0.8 * (part < 0 ? -1 : 1) }
    return SIMD2(share(stick.x), share(stick.y)) * (0.15 * travel + 0.85 * travel * travel * travel)
  }
}

extension StickAxis {
  var index: Int {
    switch self {
    case .leftX: 0
    case .leftY: 1
    case .rightX: 2
    case .rightY: 3
    }
  }
}

import PhaseloopBase
import PhaseloopEngine

/// The state of the keyboard and every pad, gathered from events and read once a tick.
///
/// Each pad that is used gets a seat, and is one player. The keyboard shares the first.
struct Devices {
  private struct Press {
    /// Nil for the keyboard.
    let pad: Int?
    let name: String
    let control: Control
    /// Where it points, for the d-pad and the arrow keys.
    let arrow: SIMD2<Int>?
    let seat: Int
    var ticks: Int = 0
    var wasHeld: Bool = false
    /// A press counts for a tick even if it is released before one comes.
    var isReleased: Bool = false

    /// While a shoulder is down, the other may yet join it, and both together are the jam's.
    var isHalfOfChord: Bool { pad != nil && shoulders.contains(name) && control.sceneStep != 0 }
  }

  /// Controls that mean something else when held, and after how long.
  private static let holdTimes: [Control: Seconds] = [
    .undo: 0.6, .record: 0.8, .help: 0.5, .panel: 0.4, .tap: 0.8, .gesture: 0.8,
  ]
  /// With the help open, its button quits, which must not happen by accident.
  private static let quitTime: Seconds = 1.5

  /// Their tap fires on release, but for these, whose moment is the press.
  private static let timedControls: Set<Control> = [.tap, .gesture]
  private static let arrows: [String: SIMD2<Int>] = [
    "up": [0, 1], "down": [0, -1], "left": [-1, 0], "right": [1, 0], "dpup": [0, 1], "dpdown": [0, -1],
    "dpleft": [-1, 0], "dpright": [1, 0],
  ]
  private static let shoulders: Set<String> = ["leftshoulder", "rightshoulder"]
  /// A key takes this long to push its axis to full tilt.
  private static let ramp: Seconds = 0.15

  /// A trigger does nothing at rest, and is full a little before its end.
  private static let triggerSlack: Double = 0.06
  private static let triggerTravel: Double = 0.9

  /// One for each seat.
  private(set) var intents: [Intent] = [Intent()]
  /// Whether pads have the jam's buttons, and sticks that are places.
  var isJamming: Bool = false
  private let bindings: Bindings
  /// The pad in each seat.
  private var seats: [Int?] = [nil]
  private var presses: [Press] = []
  /// As each pad reports them.
  private var padAxes: [Int: Axes] = [:]
  private var keyAxes: Axes = Axes()

  private var isControlDown: Bool = false

  init(bindings: Bindings) { self.bindings = bindings }

  // MARK: Events

  mutating func key(_ name: String, isDown: Bool, withControl: Bool) {
    isControlDown = withControl
    set(name, ofPad: nil, to: bindings.keys[withControl ? "ctrl+" + name : name], isDown: isDown)
  }

  mutating func button(_ name: String, ofPad pad: Int, isDown: Bool) {
    var control = isJamming ? bindings.pad[name]?.inJam : bindings.pad[name]
    let other = presses.firstIndex { $0.pad == pad && $0.name != name && $0.isHalfOfChord && !$0.isReleased }
    if isDown, Self.shoulders.contains(name), control?.sceneStep != 0, let other {
      presses[other].wasHeld = true
      control = .jam
    }
    set(name, ofPad: pad, to: control, isDown: isDown)
  }

  /// `value` is -1...1, with down positive as pads report it.
  mutating func axis(_ name: String, ofPad pad: Int, value: Double) {
    guard let control = bindings.pad[name] else { return }
    let push = name.hasSuffix("y") ? -value : value
    if abs(value) > bindings.deadZone { _ = seat(of: pad) }
    if control.stickAxis != nil || control == .swell || control == .slow {
      _ = padAxes[pad, default: Axes()].hold(control, at: push)
    } else if value > 0.6 || value < 0.4 {
      button(name, ofPad: pad, isDown: value > 0.5)
    }
  }

  /// Lets go of everything on a pad that was unplugged, or for nil on the keyboard, without firing any tap.
  mutating func release(pad: Int?) {
    presses.removeAll { $0.pad == pad && !$0.isReleased }
    if let pad { padAxes[pad] = nil } else { isControlDown = false }
    seats = seats.map { $0 == pad ? nil : $0 }
  }

  func pad(inSeat seat: Int) -> Int? { seats.indices.contains(seat) ? seats[seat] : nil }

  private mutating func seat(of pad: Int) -> Int {
    if let seat = seats.firstIndex(of: pad) { return seat }
    let seat = seats.firstIndex(of: nil) ?? seats.count
    if seat == seats.count {
      seats.append(nil)
      intents.append(Intent())
    }
    seats[seat] = pad
    return seat
  }

  private mutating func set(_ name: String, ofPad pad: Int?, to control: Control?, isDown: Bool) {
    if let index = presses.firstIndex(where: { $0.pad == pad && $0.name == name && !$0.isReleased }) {
      presses[index].isReleased = !isDown
    } else if isDown, let control {
      let seat = pad.map { self.seat(of: $0) } ?? 0
      let arrow = pad == nil && isControlDown ? nil : Self.arrows[name]
      presses.append(Press(pad: pad, name: name, control: control, arrow: arrow, seat: seat))
    }
  }

  // MARK: Ticks

  /// Works out this tick's `intents`.
  mutating func tick(wantsArrows: Bool, isHelpOpen: Bool) {
    for seat in intents.indices { intents[seat] = Intent() }
    var held: Set<Control> = []
    for index in presses.indices {
      let press = presses[index]
      presses[index].ticks += 1
      if wantsArrows, let arrow = press.arrow {
        intents[press.seat].arrows = arrow
        continue
      }
      if press.pad != nil || !isControlDown { held.insert(press.control) }
      intents[press.seat].down.insert(press.control)
      guard !press.wasHeld else { continue }
      let holdTime = holdTime(of: press.control, isHelpOpen: isHelpOpen)
      let tapsOnRelease =
        press.isHalfOfChord || holdTime != nil && !Self.timedControls.contains(press.control)
      if let holdTime, press.ticks >= Tick.count(in: holdTime) {
        presses[index].wasHeld = true
        intents[press.seat].holds.append(press.control)
      } else if tapsOnRelease ? press.isReleased : press.ticks == 0 {
        intents[press.seat].taps.append(press.control)
      }
    }
    presses.removeAll(where: \.isReleased)

    rampKeyAxes(held: held)
    intents[0].axes = keyAxes

    for (seat, pad) in seats.enumerated() {
      intents[seat].isSeated = seat == 0 || pad != nil
      if let axes = pad.flatMap({ padAxes[$0] }) { intents[seat].axes.add(shaped(axes)) }
    }
  }

  private func holdTime(of control: Control, isHelpOpen: Bool) -> Seconds? {
    switch control {
    case .help where !bindings.offered.contains(.menu): nil
    case .help where isHelpOpen: Self.quitTime
    default: Self.holdTimes[control]
    }
  }

  private mutating func rampKeyAxes(held: Set<Control>) {
    guard !held.isEmpty || keyAxes != Axes() else { return }
    func push(_ plus: Control, _ minus: Control? = nil) -> Double {
      (held.contains(plus) ? 1 : 0) - (minus.map(held.contains) == true ? 1 : 0)
    }
    func ramped(_ value: Double, to target: Double) -> Double {
      let step = Tick.duration / Self.ramp
      return target.clamped(to: value - step...value + step)
    }
    // A rate stops the moment that its key is let go, so a value lands where it was seen.
    func rate(_ value: Double, to target: Double) -> Double { target == 0 ? 0 : ramped(value, to: target) }
    keyAxes[.leftX] = rate(keyAxes[.leftX], to: push(.leftRight, .leftLeft))
    keyAxes[.leftY] = rate(keyAxes[.leftY], to: push(.leftUp, .leftDown))
    keyAxes[.rightX] = rate(keyAxes[.rightX], to: push(.rightRight, .rightLeft))
    keyAxes[.rightY] = rate(keyAxes[.rightY], to: push(.rightUp, .rightDown))
    keyAxes.alpha = rate(keyAxes.alpha, to: push(.alphaUp, .alphaDown))
    keyAxes.swell = ramped(keyAxes.swell, to: push(.swell))
    keyAxes.slow = ramped(keyAxes.slow, to: push(.slow))
  }

  private func shaped(_ pad: Axes) -> Axes {
    func pull(_ trigger: Double) -> Double {
      ((trigger - Self.triggerSlack) / Self.triggerTravel).clamped(to: 0...1)
    }
    var result = Axes(swell: pull(pad.swell), slow: pull(pad.slow))
    result.sticks = SIMD4(
      lowHalf: response(to: pad.sticks.lowHalf), highHalf: response(to: pad.sticks.highHalf))
    for axis in bindings.inverted { result[axis] *= -1 }
    return result
  }

  /// A radial dead zone, rescaled so that movement starts from nothing at its edge. The response is mostly
  /// cubic, so a light touch trims; and a push along one axis does not leak into the other.
  private func response(to stick: SIMD2<Double>) -> SIMD2<Double> {
    let tilt = stick.squaredLength.squareRoot()
    guard tilt > bindings.deadZone else { return .zero }
    let travel: Double = min(1, (tilt - bindings.deadZone) / (0.98 - bindings.deadZone))
    guard !isJamming else { return stick * (travel / tilt) }
    func share(_ part: Double) -> Double { max(0, abs(part) / tilt - 0.2) / 0.8 * (part < 0 ? -1 : 1) }
    return SIMD2(share(stick.x), share(stick.y)) * (0.15 * travel + 0.85 * travel * travel * travel)
  }
}

import PhaseloopBase
import PhaseloopEngine

/// How far everything that can be pushed is pushed.
struct Axes: Equatable, Sendable {
  static let stickAxes: [StickAxis] = StickAxis.allCases

  /// Rates in -1...1, in the order of `stickAxes`. Right and up are positive.
  var sticks: SIMD4<Double> = .zero
  var swell: Double = 0
  var slow: Double = 0
  var alpha: Double = 0

  subscript(axis: StickAxis) -> Double {
    get { sticks[Self.lane(of: axis)] }
    set { sticks[Self.lane(of: axis)] = newValue }
  }

  /// Holds the axis of a control where a pad, MIDI or OSC puts it. Returns false for a control that is a button.
  mutating func hold(_ control: Control, at value: Double) -> Bool {
    let pull = value.clamped(to: 0...1)
    switch control {
    case .leftX, .leftY, .rightX, .rightY:
      if let axis = control.stickAxis { self[axis] = value.clamped(to: -1...1) }
    case .leftLeft, .leftRight: self[.leftX] = control == .leftRight ? pull : -pull
    case .leftDown, .leftUp: self[.leftY] = control == .leftUp ? pull : -pull
    case .rightLeft, .rightRight: self[.rightX] = control == .rightRight ? pull : -pull
    case .rightDown, .rightUp: self[.rightY] = control == .rightUp ? pull : -pull
    case .alphaDown, .alphaUp: alpha = control == .alphaUp ? pull : -pull
    case .swell: swell = pull
    case .slow: slow = pull
    default: return false
    }
    return true
  }

  /// Two hands on one axis add up, to no more than a full push.
  mutating func add(_ other: Axes) {
    sticks = (sticks + other.sticks).clamped(lowerBound: -SIMD4.one, upperBound: .one)
    swell = min(1, swell + other.swell)
    slow = min(1, slow + other.slow)
    alpha = (alpha + other.alpha).clamped(to: -1...1)
  }

  private static func lane(of axis: StickAxis) -> Int { stickAxes.firstIndex(of: axis) ?? 0 }
}

/// What one player is asking for in one tick, whatever they play on.
struct Intent: Sendable {
  var axes: Axes = Axes()
  /// With the panel, the menu or the browser open: the direction that the d-pad or arrows are held in.
  var arrows: SIMD2<Int> = .zero
  var taps: [Control] = []
  var holds: [Control] = []
  var down: Set<Control> = []
  /// False for a seat whose pad has been unplugged.
  var isSeated: Bool = true

  var isMoving: Bool { axes != Axes() || arrows != .zero }

  var isIdle: Bool {
    !isMoving && taps.isEmpty && holds.isEmpty && !down.contains(.mirror) && !down.contains(.stutter)
  }

  /// The arrows, or else the way that the left stick leans most.
  var direction: SIMD2<Int> {
    let stick = axes.sticks.lowHalf
    guard arrows == .zero, max(abs(stick.x), abs(stick.y)) > 0.1 else { return arrows }
    return abs(stick.x) > abs(stick.y) ? SIMD2(stick.x < 0 ? -1 : 1, 0) : SIMD2(0, stick.y < 0 ? -1 : 1)
  }
}

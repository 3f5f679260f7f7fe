import PhaseloopBase
import PhaseloopEngine

/// Turns the sticks, the mouse and the hits into a jam's commands. The hits work outside the jam too.
package struct Jammer {
  /// A hit stays down for this many ticks, so that the looper cannot miss it.
  private static let shortestHit: Int = 6
  /// How far a stick takes a hand toward the picture's edges.
  private static let reach: SIMD2<Double> = [0.8, 0.9]

  package internal(set) var isOn: Bool
  /// From -1 to 1, with y up.
  private(set) var pointer: SIMD2<Double> = .zero
  var isPointerDown: Bool = false
  private var struck: [JamControls.Channel: Int] = [:]
  private var sent: JamControls = JamControls()

  init(isOn: Bool) { self.isOn = isOn }

  mutating func point(at pixel: SIMD2<Double>, in size: PixelSize) {
    pointer = (2 * pixel / size.sides - 1) * SIMD2(1, -1)
  }

  /// A fifth player hits as the first does.
  mutating func strike(_ hit: JamControls.Channel, seat: Int) {
    let own = JamControls.Channel.seats[seat % JamControls.Channel.seats.count]
    let channel = hit == .punch ? own.punch : hit == .burst ? own.burst : hit
    struck[channel] = struck[channel] ?? Self.shortestHit
  }

  /// While a take plays, only what changes overrules it.
  mutating func tick(
    _ intents: [Intent], hasSticks: Bool, on stage: Stage, underTake: Bool, into commands: inout [Command]
  ) {
    func isDown(_ control: Control) -> Bool { intents.contains { $0.down.contains(control) } }
    guard
      isOn || isDown(.mirror) || isDown(.stutter) || !struck.isEmpty || sent != JamControls()
        || stage.jam.dialled != sent
    else {
      return
    }
    var wanted = isOn && hasSticks ? places(of: intents) : JamControls()
    for (intent, seat) in zip(intents, JamControls.Channel.seats) where isOn && intent.isSeated {
      wanted[seat.isTaken] = 1
    }
    for hit in struck.keys { wanted[hit] = 1 }
    struck = struck.compactMapValues { $0 > 1 ? $0 - 1 : nil }
    if isDown(.mirror) { wanted[.mirror] = 1 }
    if isDown(.stutter) { wanted[.stutter] = 1 }
    let known = underTake ? sent : stage.jam.dialled
    for channel in JamControls.Channel.allCases where wanted[channel] != known[channel] {
      commands.append(.jam(channel, wanted[channel]))
    }
    sent = wanted
  }

  private mutating func places(of intents: [Intent]) -> JamControls {
    var controls = JamControls()
    for (number, (intent, seat)) in zip(intents, JamControls.Channel.seats).enumerated() {
      let stick = intent.axes.sticks.lowHalf * Self.reach
      if number == 0, stick != .zero { pointer = .zero }
      let place = number == 0 && stick == .zero ? pointer : stick
      controls[seat.x] = place.x.quantized
      controls[seat.y] = place.y.quantized
      controls[seat.grip] = stick != .zero || (number == 0 && isPointerDown) ? 1 : 0
      controls[seat.swell] = max(intent.axes.swell, intent.axes.slow).quantized
    }
    let lean = intents.reduce(.zero) { $0 + $1.axes.sticks.highHalf }
    controls[.leanX] = lean.x.quantized
    controls[.leanY] = lean.y.quantized
    return controls
  }
}

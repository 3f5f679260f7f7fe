/// Where the hands of a jam are, and which hits are down.
package struct JamControls: Equatable, Sendable {
  /// A hand's place runs from -1 to 1 across the picture, with y up. A swell runs from 0 to 1, and all else is 0 or 1.
  package enum Channel: String, CaseIterable, Sendable {
    case handX, handY, grip, secondX, secondY, secondGrip, leanX, leanY, punch, burst, mirror, stutter
    case first, firstSwell
    case second, secondSwell, secondPunch, secondBurst
    case third, thirdX, thirdY, thirdGrip, thirdSwell, thirdPunch, thirdBurst
    case fourth, fourthX, fourthY, fourthGrip, fourthSwell, fourthPunch, fourthBurst

    package static let hits: [Channel] = seats.flatMap { [$0.punch, $0.burst] } + [.mirror, .stutter]

    private static let positions: [Channel: Int] = Dictionary(uniqueKeysWithValues: zip(allCases, 0...))

    fileprivate var position: Int { Self.positions[self] ?? 0 }
  }

  /// The channels of one player.
  package struct Seat: Sendable {
    /// Whether they are in the jam, with a hand and a wave to be seen.
    package let isTaken: Channel
    package let x: Channel
    package let y: Channel
    package let grip: Channel
    package let swell: Channel
    package let punch: Channel
    package let burst: Channel

    package var played: [Channel] { [x, y, grip, swell, punch, burst] }
  }

  private var values: SIMD32<Double> = .zero

  package init() {}

  package subscript(channel: Channel) -> Double {
    get { values[channel.position] }
    set { values[channel.position] = min(1, max(-1, newValue)) }
  }

  func isDown(_ channel: Channel) -> Bool { self[channel] > 0.5 }

  func place(of seat: Seat) -> SIMD2<Double> { SIMD2(self[seat.x], self[seat.y]) }
}

extension JamControls.Channel {
  package static let seats: [JamControls.Seat] = [
    .init(
      isTaken: .first, x: .handX, y: .handY, grip: .grip, swell: .firstSwell, punch: .punch, burst: .burst),
    .init(
      isTaken: .second, x: .secondX, y: .secondY, grip: .secondGrip, swell: .secondSwell, punch: .secondPunch,
      burst: .secondBurst),
    .init(
      isTaken: .third, x: .thirdX, y: .thirdY, grip: .thirdGrip, swell: .thirdSwell, punch: .thirdPunch,
      burst: .thirdBurst),
    .init(
      isTaken: .fourth, x: .fourthX, y: .fourthY, grip: .fourthGrip, swell: .fourthSwell, punch: .fourthPunch,
      burst: .fourthBurst),
  ]
}

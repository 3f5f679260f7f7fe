/// Where the hands of a jam are, and which hits are down.
package struct JamControls: Equatable, Sendable {
  /// A hand's place runs from -1 to 1 across the picture, with y up. A grip or a hit is 0 or 1.
  package enum Channel: String, CaseIterable, Sendable {
    case handX, handY, grip, secondX, secondY, secondGrip, leanX, leanY, punch, burst, mirror, stutter

    package static let hits: [Channel] = [.punch, .burst, .mirror, .stutter]
    package static let ofHands: [(x: Channel, y: Channel, grip: Channel)] = [
      (.handX, .handY, .grip), (.secondX, .secondY, .secondGrip),
    ]

    private static let positions: [Channel: Int] = Dictionary(uniqueKeysWithValues: zip(allCases, 0...))

    fileprivate var position: Int { Self.positions[self] ?? 0 }
  }

  private var values: SIMD16<Double> = .zero

  package init() {}

  package subscript(channel: Channel) -> Double {
    get { values[channel.position] }
    set { values[channel.position] = min(1, max(-1, newValue)) }
  }

  func isDown(_ channel: Channel) -> Bool { self[channel] > 0.5 }

  func place(ofHand hand: Int) -> SIMD2<Double> {
    SIMD2(self[Channel.ofHands[hand].x], self[Channel.ofHands[hand].y])
  }
}

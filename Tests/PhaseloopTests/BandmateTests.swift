import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// The players of a jam: what they play of the band, and their waves.
struct BandmateTests {
  private static let meters: [String] = ["kick", "snare", "tune"]

  private let rig: Rig

  init() throws {
    var options = LiveOptions()
    options.startsInJam = true
    let layers = Self.meters.map { #"{"shape": "formula", "y": "0", "steps": 2, "alpha": "0.5 + \#($0)/2"}"# }
    rig = try Rig(scene: #"{"layers": [\#(layers.joined(separator: ", "))]}"#, options: options)
    rig.run(3)
  }

  /// As the scene shows it.
  private func meter(_ name: String) -> Float {
    2 * drawList(rig.player.mixer).items[Self.meters.firstIndex(of: name) ?? 0].paint.alpha - 1
  }

  private var rewards: [Rumble] {
    rig.requests.compactMap { if case .rumble(let rumble) = $0, rumble.seconds == 1 { rumble } else { nil } }
  }

  /// How many items of the picture are not the scene's.
  private var drawnOver: Int { drawList(rig.player.mixer).items.count - 3 }

  @Test(
    "each of four players' punch is the kick and their burst the snare, at eighth notes of 180 bpm",
    arguments: 0..<4)
  func drums(pad: Int) {
    for earlier in 0...pad { rig.press("x", onPad: earlier) }
    rig.run(2)
    for (button, played, other) in [("a", "kick", "snare"), ("b", "snare", "kick")] {
      for _ in 0..<12 {
        rig.send(.padButton(pad, button, isDown: true))
        rig.tick()
        #expect(meter(played) == 1 && meter(other) < 0.01)
        rig.send(.padButton(pad, button, isDown: false))
        for _ in 1..<Tick.rate / 6 { rig.tick() }
        #expect(meter(played) < 0.2)
      }
      rig.run(1)
    }
  }

  @Test("a ribbon smokes only near its hand, so that it cannot fog the scene")
  func plume() throws {
    rig.axis("lefty", -0.5)
    rig.run(3)
    let list = drawList(rig.player.mixer)
    func span(_ items: [Item]) throws -> Float {
      let xs = items.flatMap { list.vertices[$0.vertices].map(\.x) }
      return try #require(xs.max()) - #require(xs.min())
    }
    let own = Array(list.items.dropFirst(Self.meters.count))
    #expect(try span(own) > Float(list.size.width))
    #expect(try span(own.filter { $0.paint.smoke > 0 }) < Float(list.size.width) / 10)
  }

  @Test("every hand lies over every ribbon")
  func handsOnTop() {
    for pad in 0..<2 {
      rig.press("x", onPad: pad)
      rig.send(.padAxis(pad, "lefty", value: -0.5))
    }
    rig.run(3)
    let list = drawList(rig.player.mixer)
    let areRibbons = list.items.filter { $0.paint.plane == .overlay }.map { $0.paint.shading != .flat }
    #expect(areRibbons.count { $0 } == 12)
    #expect(!areRibbons.drop { $0 }.contains(true))
  }

  @Test("the hand's height is the tune")
  func tune() {
    for (tilt, range) in [(-1.0, Float(0.95)...1), (1, 0...0.05)] {
      rig.axis("lefty", tilt)
      rig.run(1)
      #expect(range.contains(meter("tune")))
    }
  }

  @Test("a wave outlasts the hand that drew it, and is gone two bars later")
  func wave() {
    rig.press("x")
    rig.run(6)
    let handAlone = drawnOver
    rig.push("lefty", -1, for: 0.5)
    rig.run(1.5)
    #expect(handAlone > 0 && drawnOver > handAlone)
    rig.run(3)
    #expect(drawnOver == handAlone)
  }

  @Test(
    "eight hits on the beat shake that player's pad alone, and hits off the beat earn nothing",
    arguments: [0, 0.25])
  func reward(offset: Seconds) {
    rig.press("x", onPad: 0)
    for beat in 0..<8 {
      #expect(rewards.isEmpty)
      while rig.player.ticks < Tick.count(in: 4 + 0.5 * Double(beat) + offset) { rig.tick() }
      rig.press("a", onPad: 7)
      rig.run(0.05)
    }
    #expect(rewards.map(\.pad) == (offset == 0 ? [7] : []))
  }

  @Test("a gesture keeps all four players, also in a saved scene")
  func gesture() throws {
    rig.press("rightstick")
    for pad in 0..<4 {
      rig.send(.padAxis(pad, "lefty", value: 1))
      rig.send(.padAxis(pad, "righttrigger", value: 1))
      for button in ["a", "b"] { rig.press(button, for: 0.2, onPad: pad) }
    }
    rig.run(0.3)
    rig.press("rightstick")
    try rig.save(to: "saved.json")
    let tracks = try Library().open(rig.box.path("saved.json")).entries[0].scene.gestures.flatMap(\.tracks)
    for seat in JamControls.Channel.seats {
      for channel in [seat.isTaken, seat.y, seat.grip, seat.swell, seat.punch, seat.burst] {
        #expect(
          tracks.contains { $0.subject == .jam(channel) && $0.values.contains { $0 != 0 } }, "\(channel)")
      }
    }
  }
}

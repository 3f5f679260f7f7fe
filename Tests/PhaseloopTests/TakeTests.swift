import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

struct TakeTests {
  @Test("the recent past is twenty seconds of whole bars, and ends where live play was at the last bar line")
  func recentPast() throws {
    let rig = try Rig()
    for second in 0..<45 { rig.push("rightx", second % 2 == 0 ? 0.8 : -0.7, for: 1) }
    // It ends two ticks early, so that the bar's first stroke is whole at its start.
    rig.push("rightx", -0.7, for: 1 - 2 * Tick.duration)
    let atBarLine = drawList(rig.player.mixer)
    rig.push("rightx", 0.8, for: 1)
    rig.send(.padButton(0, "start", isDown: true))
    while rig.session.library.takes.isEmpty, rig.player.ticks < 48 * 120 { rig.tick() }
    let take = try Library().open(try #require(rig.session.library.takes.first))
    #expect(take.length == 20)
    #expect(drawList(try endOf(take)) == atBarLine)
  }

  @Test("a take that starts in the middle of a sound has the scope's trace from its first tick")
  func trace() throws {
    let rig = try Rig(layer: #""shape": "scope""#)
    var music = Music()
    music.play(.drop, bars: 1, bpm: 120)
    let blocks = music.blocks()
    for block in blocks.prefix(30) { rig.tick(hearing: [block]) }
    try rig.record()
    rig.tick(hearing: [blocks[30]])
    #expect(drawList(try endOf(try rig.take())) == drawList(rig.player.mixer))
  }

  @Test("sound that came in bursts is all in the take, and plays in one piece")
  func bursts() throws {
    let rig = try Rig()
    try rig.record()
    let counts: [Int] = [1, 0, 0, 2, 2, 0, 3, 0]
    var heard: [[Sample]] = []
    for tick in 0..<240 {
      let blocks = (heard.count..<heard.count + counts[tick % 8]).map { (number: Int) -> [Sample] in
        Array(repeating: Sample(Int16(number), 7), count: Audio.blockLength)
      }
      heard += blocks
      rig.tick(hearing: blocks)
    }
    let soundtrack = try TakeSoundtrack(try rig.take())
    let played = try heard.indices.map { _ in try soundtrack.read().first }
    #expect(played == heard.map(\.first))
  }
}

import PhaseloopEngine
import Testing

struct SoundBufferTests {
  @Test("sound that comes in bursts is given out a block a tick, and none is lost")
  func bursts() {
    var buffer = SoundBuffer<Int>(limit: 20, inHand: 4)
    let heard = (0..<60).map { (tick: Int) in
      if tick % 6 == 0 { buffer.append(tick..<tick + 6) }
      return buffer.take()
    }
    #expect(heard == (0..<60).map { [$0] })
  }

  @Test("a short wait gives nothing, and a long one silence")
  func waiting() {
    var buffer = SoundBuffer<Int>(limit: 20, inHand: 4)
    #expect((0..<32).map { _ in buffer.take() } == Array(repeating: [], count: 30) + [nil, nil])
  }

  @Test("after a stall it catches up, but for the delay and for the ticks that are yet to run")
  func stall() {
    var buffer = SoundBuffer<Int>(limit: 20, inHand: 4)
    buffer.append(0..<100)
    #expect(buffer.take(holding: 10, early: 30) == Array(0..<56))
    #expect(buffer.take(holding: 10, early: 29) == [56])
  }
}

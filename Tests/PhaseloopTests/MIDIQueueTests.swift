import Dispatch
import PhaseloopBase
import PhaseloopMIDI
import Testing

struct MIDIQueueTests {
  private func take(from queue: MIDIQueue) -> [(port: Int, bytes: SIMD3<UInt8>)] {
    AnyIterator(queue.take).compactMap {
      if case .midi(let port, let bytes) = $0 { (port, bytes) } else { nil }
    }
  }

  @Test("each thread's messages come whole and in order, lap after lap")
  func order() {
    let queue = MIDIQueue()
    for _ in 0..<5 {
      DispatchQueue.concurrentPerform(iterations: 4) { (port: Int) in
        for note in UInt8(0)..<200 {
          [0x90, note].withUnsafeBufferPointer { queue.add($0, from: port << 30) }
        }
      }
      let messages = take(from: queue)
      for port in 0..<4 {
        #expect(
          messages.filter { $0.port == port << 30 }.map(\.bytes) == (0..<200).map { SIMD3(0x90, $0, 0) })
      }
    }
  }

  @Test("a flood is cut off, and long messages are left out")
  func flood() {
    let queue = MIDIQueue()
    for bytes: [UInt8] in [[], [0xF0, 1, 2, 0xF7]] + Array(repeating: [0xF8], count: 3000) {
      bytes.withUnsafeBufferPointer { queue.add($0, from: 0) }
    }
    #expect(take(from: queue).map(\.bytes) == Array(repeating: [0xF8, 0, 0], count: MIDIQueue.capacity))
  }

  @Test("JACK's copies of ALSA's ports are known by their bridges")
  func mirrors() {
    for name in ["a2j:Keystation [20] (capture): MIDI 1", "Midi-Bridge:Keystation 1:(capture_0) MIDI 1"] {
      #expect(mirrorsALSA(jackPort: name))
    }
    #expect(!mirrorsALSA(jackPort: "ardour:MIDI Clock out"))
  }
}

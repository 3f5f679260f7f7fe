/// A stretch of sound whose end runs into its start.
package struct SoundLoop: Sendable {
  package enum Fit: Sendable {
    case exact
    /// Its length may change by a few milliseconds, for a better join.
    case loose
    /// The same, and it begins and ends on a beat.
    case onBeat
    /// The same, for music with no beat. Its end fades slowly into its start.
    case flowing
  }

  /// So much of it is kept in memory. The rest is read again on every lap.
  private static let mostKept: Int = 30 * Audio.rate

  /// In samples.
  package let length: Int
  private let first: Int
  private let opening: [Sample]
  private let open: @Sendable () throws -> any SoundStream

  /// It starts at a tick, and is about `length` samples long.
  package init(
    start: Int, length wanted: Int, fit: Fit, of open: @escaping @Sendable () throws -> any SoundStream
  )
    throws
  {
    self.open = open
    first = start * Audio.blockLength
    func read(_ samples: Range<Int>) throws -> [Sample] {
      var reader = try SampleReader(try open(), from: max(0, samples.lowerBound))
      let missing = max(0, -samples.lowerBound)
      return Array(repeating: .zero, count: missing) + (try reader.read(samples.count - missing))
    }
    let wanted = max(2, wanted)
    let head = try read(first..<first + min(wanted, Self.mostKept) + Splice.reach)
    let tail = try read(first + wanted - Splice.margin..<first + wanted + Splice.reach)
    let splice = Splice(head: Array(head.prefix(Splice.reach)), tail: tail, length: wanted)
    let shift = fit == .exact ? 0 : splice.bestShift(isOnBeat: fit == .onBeat)
    let blended = splice.blended(shift: shift, isSlow: fit == .flowing)
    length = wanted + shift
    opening = blended + head.prefix(min(length, Self.mostKept)).dropFirst(blended.count)
  }

  /// It goes round for ever. `position` counts samples from the loop's start, and may be negative.
  package func stream(from position: Int) -> any SoundStream { Laps(self, position: position) }

  private final class Laps: SoundStream {
    private let loop: SoundLoop
    private var position: Int
    private var reader: SampleReader?

    init(_ loop: SoundLoop, position: Int) {
      self.loop = loop
      self.position = position % loop.length + loop.length
    }

    func nextBlock() throws -> [Sample]? {
      var block: [Sample] = []
      while case let missing = Audio.blockLength - block.count, missing > 0 {
        position %= loop.length
        let more: [Sample]
        if position < loop.opening.count {
          more = Array(loop.opening[position...].prefix(missing))
          reader = nil
        } else {
          if reader == nil { reader = try SampleReader(try loop.open(), from: loop.first + position) }
          more = try reader?.read(min(missing, loop.length - position)) ?? []
        }
        block += more
        position += more.count
      }
      return block
    }

    func skip(blocks: Int) {
      position += blocks * Audio.blockLength
      reader = nil
    }
  }
}

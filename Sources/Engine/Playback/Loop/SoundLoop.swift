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
  private let open: SoundStream.Opener

  /// It starts at a tick, and is about `length` samples long.
  package init(start: Int, length wanted: Int, fit: Fit, of open: @escaping SoundStream.Opener) throws {
    self.open = open
    first = start * Audio.blockLength
    func read(_ samples: Range<Int>) throws -> [Sample] {
      let missing = max(0, -samples.lowerBound)
      return try repeatElement(.zero, count: missing)
        + open(max(0, samples.lowerBound)).read(samples.count - missing)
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
    /// What follows the opening; nil until that has been read.
    private var rest: (any SoundStream)?

    init(_ loop: SoundLoop, position: Int) {
      self.loop = loop
      self.position = position % loop.length + loop.length
    }

    func read(upTo count: Int) throws -> [Sample] {
      position %= loop.length
      rest = position < loop.opening.count ? nil : try rest ?? loop.open(loop.first + position)
      let samples =
        try rest?.read(min(count, loop.length - position)) ?? Array(loop.opening[position...].prefix(count))
      position += samples.count
      return samples
    }
  }
}

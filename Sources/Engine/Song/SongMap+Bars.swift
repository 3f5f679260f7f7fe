import PhaseloopBase

/// Some bars of a song.
package struct Bars: Sendable {
  /// What a loop should last, if nobody says.
  static let usualLength: Seconds = 15

  package let count: Double
  package var start: Seconds
  package let length: Seconds

  package var bpm: Double { count * Beat.perBar * 60 / length }
}

extension SongMap {
  /// A strong passage whose end leads most naturally into its start. With no `count`, it has a power of two of bars: as many as
  /// fit in `longest`, or else about the usual length. The lower its cost, the better a loop it makes.
  func bestBars(count: Double?, longest: Seconds?) -> (bars: Bars, cost: Float)? {
    let bar = Beat.perBar * 60 / bpm
    let wanted =
      longest.map { log2(1.01 * $0 / bar + 1e-9).rounded(.down) } ?? log2(Bars.usualLength / bar).rounded()
    let counts = count.map { [$0] } ?? stride(from: wanted, through: 0, by: -1).map(exp2)
    for count in counts {
      let candidates = stretches(ofBars: count).filter {
        fits($0) && $0.length <= 1.01 * (longest ?? .infinity)
      }
      if let best = candidates.map({ ($0, cost(of: $0)) }).min(by: { $0.1 < $1.1 }) { return best }
    }
    return nil
  }

  /// The end leads into the start as it led into what followed, if those two bars are alike. It also helps if the bars before them are.
  private func cost(of bars: Bars) -> Float {
    let (start, end) = (bars.start, bars.start + bars.length)
    let bar = bars.length / bars.count
    let strengths = stride(from: start + bar / 2, to: max(end, start + bar), by: bar).map(strength(ofBarAt:))
    let step = abs(strengths[0] - strengths[strengths.count - 1])
    let section = section(at: start + bar / 2)
    let isPhrase =
      Int((start - sections[section].start) / bar + 0.5) % Int(bars.count.clamped(to: 1...4)) == 0
    return difference(start, end, over: bar) + 0.5 * difference(start - bar, end - bar, over: bar) + 3 * step
      - 2 * strengths.mean - (strengths.min() ?? 0) - force(from: start, to: end) + (isPhrase ? 0 : 0.2)
  }

  /// Between the bars at two times, from 0 to about 2: by their chords and bass, their drums, and their loudness.
  private func difference(_ first: Seconds, _ second: Seconds, over bar: Seconds) -> Float {
    guard first > -0.05, second + bar < length + 0.05 else { return 0.6 }
    let lines = [first, second].map { band.lines(from: max(0, $0), to: $0 + bar) }
    let harmonies = zip(lines[0], lines[1]).map { (own: Lines, other: Lines) -> Float in
      (own.chord == other.chord ? 0 : 0.6) + (own.bass % 12 == other.bass % 12 ? 0 : 0.3)
        + (own.melody == other.melody ? 0 : 0.1)
    }
    let patterns = [first, second].map { (start: Seconds) in
      let strokes = band.heavyStrokes(from: max(0, start - bar / 32), to: start + bar * 31 / 32)
      return Set(
        strokes.map { SIMD2(Int(($0.time - start) / bar * 16 + 0.5), Int($0.stroke.player.rawValue)) })
    }
    let drums =
      Float(patterns[0].symmetricDifference(patterns[1]).count)
      / Float(max(1, patterns[0].union(patterns[1]).count))
    return harmonies.mean + 0.6 * drums
      + abs(strength(ofBarAt: first + bar / 2) - strength(ofBarAt: second + bar / 2))
  }

  private func strength(ofBarAt time: Seconds) -> Float {
    let index = section(at: time)
    let own = sections[index]
    let share = (time - own.start) / max(1e-3, end(ofSection: index) - own.start)
    return own.strengths[Int((share * Double(own.bars)).clamped(to: 0...Double(own.bars - 1)))]
  }

  /// One from each bar line at which there is sound. The very first may lie just before the first beat that was found.
  fileprivate func stretches(ofBars count: Double) -> [Bars] {
    let lines = (Int(counts[0]) % 4 == 1 ? [-1] : []) + beats.indices.filter { Int(counts[$0]) % 4 == 0 }
    return lines.map { (beat: Int) in
      let start = time(ofBeat: Double(beat))
      return Bars(
        count: count, start: start, length: time(ofBeat: Double(beat) + count * Beat.perBar) - start)
    }.filter { $0.start > max(-0.03, beginning - 0.1) }
  }

  fileprivate func fits(_ bars: Bars) -> Bool { bars.start + bars.length < length + 0.05 }

  /// Before the first beat and after the last, the tempo goes on.
  private func time(ofBeat position: Double) -> Seconds {
    let index = Int(position.clamped(to: 0...Double(beats.count - 1)))
    let isInside = position >= 0 && index + 1 < beats.count
    let period = isInside ? beats[index + 1] - beats[index] : 60 / beat(at: beats[index]).bpm
    return beats[index] + (position - Double(index)) * period
  }
}

extension Album {
  /// From the bar line that is nearest to a time; nil where there is no steady beat. If they `mustFit`, they begin early enough
  /// not to run into silence.
  package func bars(_ count: Double, near time: Seconds, mustFit: Bool = false) -> Bars? {
    let track = track(at: time)
    guard let song = track.song, song.hasPulse, time < track.end else { return nil }
    let all = song.stretches(ofBars: count)
    let fitting = mustFit ? all.filter(song.fits) : []
    let place = time - track.start
    var bars = (fitting.isEmpty ? all : fitting).min { abs($0.start - place) < abs($1.start - place) }
    bars?.start += track.start
    return bars
  }

  /// Of any of its songs. Nil if not even a bar fits.
  package func bestBars(count: Double?, longest: Seconds?) -> Bars? {
    tracks.compactMap { (track: Track) in
      var best = track.song?.bestBars(count: count, longest: longest)
      best?.bars.start += track.start
      return best
    }.min { $0.cost < $1.cost }?.bars
  }
}

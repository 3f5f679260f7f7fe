import PhaseloopBase

/// All that is known of a song before it plays: its beats, bar lines and sections.
package struct SongMap: Sendable {
  package struct Section: Sendable {
    package let start: Seconds
    /// Of each bar.
    let strengths: [Float]
    /// Whether it is much stronger than what came before.
    package let isDrop: Bool
    /// The number of the first section that is the same music.
    let theme: Int

    package var bars: Int { strengths.count }
    package var strength: Float { strengths.mean }
  }

  /// Onsets that repeat this well have a pulse. Dense music never does, so less will do in sound that does not keep
  /// pausing as speech does. A song has a pulse if a third of its strong stretches have.
  private static let clear: Float = 0.75
  private static let clearIfDense: Float = 0.3
  /// In beats.
  private static let longestBuild: Double = 32
  /// The home chord is found for each such stretch, from the four minutes around it. So each song of a mix has its own.
  private static let homeSpan: Seconds = 20

  package let length: Seconds
  /// False for speech or a drone. Its beats are then only a steady grid to measure sections by.
  package let hasPulse: Bool
  /// Never empty.
  package let sections: [Section]
  /// The same for the same sound.
  package let fingerprint: Int
  /// The colours of its cover, if it has one.
  package var cover: Palette?
  /// When the first sound begins, and the last one ends.
  let beginning: Seconds
  let end: Seconds
  /// At least two, and each one's count: whole, and a multiple of four on a bar line.
  let beats: [Seconds]
  let counts: [Double]

  let band: Transcript
  /// For every `homeSpan`, the root of the home chord.
  private let homes: [Int]

  init(_ features: SongFeatures) {
    let strength = Strength(features)
    let (found, isClear) = Self.pulse(of: features, strength: strength)
    let beats = found ?? Array(stride(from: 0, to: features.length + 1, by: 60 / Beat.usualTempo))
    let firstBeats =
      found.map { Self.barLines(among: $0, in: features, strength: strength) }
      ?? Array(stride(from: 0, to: beats.count, by: 4))
    // What is less than half a bar at either end belongs to its neighbour.
    let inner = firstBeats.filter { $0 >= 2 && $0 < beats.count - 2 }.map { beats[$0] }
    let finder = SectionFinder(lines: [0] + inner + [features.length], features: features, strength: strength)
    self.beats = beats
    band = features.band
    homes = stride(from: 0, through: features.length, by: Self.homeSpan).map { (start: Seconds) in
      var home = HomeChord()
      let middle = start + Self.homeSpan / 2
      for lines in features.band.lines(from: middle - 120, to: middle + 120) { home.hear(lines.chord) }
      return home.root ?? 0
    }
    length = features.length
    hasPulse = found != nil
    counts = Self.counts(of: beats.count, firstBeats: Set(firstBeats), first: firstBeats.first ?? 0)
    sections = finder.sections { found != nil && isClear($0) && features.hasWeight(from: $0, to: $0 + 4) }
    beginning =
      stride(from: 0, to: features.length, by: 0.05).first { !strength.isSilent(from: $0, to: $0 + 0.05) }
      ?? 0
    end = beats.last { !strength.isSilent(from: $0, to: $0 + 0.5) } ?? 0
    fingerprint = features.frames.reduce(0) { ($0 &* 31 &+ Int($1.levels.x)) & 0xFFFF_FFFF }
  }

  /// The beats if there is a pulse, and whether it is clear in the seconds after a time.
  private static func pulse(of features: SongFeatures, strength: Strength) -> (
    beats: [Seconds]?, isClear: (Seconds) -> Bool
  ) {
    let onsets = Onsets(features)
    let tempo = TempoCurve(onsets)
    let step = Double(TempoCurve.framesPerStep) / SongFeatures.frameRate
    let clear = tempo.clarities.enumerated().map { (index: Int, clarity: Float) in
      let frames = features.frames(from: Double(index) * step, to: Double(index + 1) * step)
      let levels = frames.map(\.levels.x).sorted()
      let isHalting = Int(levels[levels.count * 3 / 4]) - Int(levels[levels.count / 10]) > 30
      return clarity > (isHalting ? Self.clear : clearIfDense) && onsets.isStruck(inStep: index)
    }
    let sounding = clear.indices.count { strength(from: Double($0) * step, to: Double($0 + 1) * step) > 0.5 }
    let beats = 3 * clear.count { $0 } > sounding ? BeatPath.beats(of: onsets, tempo: tempo) : []
    return (beats.count >= 4 ? beats : nil, { clear.dropFirst(Int($0 / step)).prefix(4).contains(true) })
  }

  /// A sudden leap in strength is the surest sign of a bar line.
  private static func barLines(among beats: [Seconds], in features: SongFeatures, strength: Strength) -> [Int]
  {
    var lines = BarLines(at: beats, in: features)
    let period = (beats[beats.count - 1] - beats[0]) / Double(beats.count - 1)
    let leaps = beats.map {
      strength.isSilent(from: $0 - 4 * period, to: $0 - 2 * period)
        ? 0 : strength.leap(at: $0, over: 8 * period)
    }
    let steps = beats.map { strength.leap(at: $0, over: 2 * period) }
    for beat in beats.indices
    where leaps[beat] > SectionFinder.leastLeap
      && steps[max(0, beat - 6)...].prefix(13).indexOfGreatest == beat
    {
      lines.scores[beat] += 40 * leaps[beat]
    }
    return lines.firstBeats
  }

  private static func counts(of total: Int, firstBeats: Set<Int>, first: Int) -> [Double] {
    var count = Double(-first & 3) - 1
    return (0..<total).map { (beat: Int) in
      count = firstBeats.contains(beat) ? ((count + 1) / Beat.perBar).rounded(.up) * Beat.perBar : count + 1
      return count
    }
  }

  /// The median.
  package var bpm: Double {
    stride(from: 0, to: beats.count, by: 4).map { beat(at: beats[$0]).bpm }.sorted()[(beats.count - 1) / 8]
  }

  /// The strongest section, with a drop before all others.
  package var peak: Section {
    sections[sections.map { $0.strength + ($0.isDrop ? 0.1 : 0) - ($0.bars < 4 ? 0.3 : 0) }.indexOfGreatest]
  }

  /// Before the first beat and after the last, the tempo goes on.
  package func beat(at time: Seconds) -> Beat {
    let index = beats.lastIndex(by: time) { $0 }
    let around = (index - 8..<index + 10).clamped(to: beats.indices)
    let period = (beats[around.upperBound - 1] - beats[around.lowerBound]) / Double(around.count - 1)
    let own = index + 1 < beats.count && time >= beats[index] ? beats[index + 1] - beats[index] : period
    return Beat(count: counts[index] + (time - beats[index]) / own, bpm: 60 / period)
  }

  /// How hard the music is in a section, from 0 to 1.
  package func force(ofSection index: Int) -> Float {
    force(from: sections[index].start, to: end(ofSection: index))
  }

  func force(from start: Seconds, to end: Seconds) -> Float { band.force(from: start, to: end) ?? 0 }

  /// What the hardest quarter of their bars reach. A song is remembered by its chorus, and not by its intro.
  func force(ofSections indices: Range<Int>) -> Float {
    let bars = indices.flatMap { repeatElement(force(ofSection: $0), count: sections[$0].bars) }.sorted()
    return bars[bars.count * 3 / 4]
  }

  func strength(from start: Seconds, to end: Seconds) -> Float {
    stride(from: start + 0.1, to: end, by: 0.5).map { sections[section(at: $0)].strength }.mean
  }

  /// Its start, and the start of each bar after that.
  func barLines(inSection index: Int) -> [Seconds] {
    let (start, end) = (sections[index].start, end(ofSection: index))
    let inner = beats.indices[beats.lastIndex(by: start) { $0 }...].dropFirst(2).prefix {
      beats[$0] < end - 0.1
    }
    return [start] + inner.filter { Int(counts[$0]) % 4 == 0 }.map { beats[$0] }
  }

  /// The strokes of some ticks, and all else at the last of them.
  func playing(in ticks: Range<Int>) -> Playing {
    var playing = band.playing(in: ticks)
    playing.home =
      homes[Int(Tick.seconds(in: ticks.lowerBound) / Self.homeSpan).clamped(to: 0...homes.count - 1)]
    return playing
  }

  func section(at time: Seconds) -> Int { sections.lastIndex(by: time, \.start) }

  func end(ofSection index: Int) -> Seconds {
    index + 1 < sections.count ? sections[index + 1].start : length
  }

  /// Sets the meters that only the whole song can tell. A loop knows nothing of what lies outside it, and has no drop at its join.
  func inform(_ frame: inout SoundFrame, at place: SongPlace) {
    let inside = place.loop.map {
      $0.lowerBound + min(0.05, $0.span / 2)...$0.upperBound - min(0.05, $0.span / 3)
    }
    let time = inside.map(place.time.clamped) ?? place.time
    func isDrop(_ section: Section) -> Bool { section.isDrop && inside?.contains(section.start) != false }
    let index = section(at: time)
    let own = sections[index]
    let beatLength = 60 / beat(at: time).bpm
    frame[.progress] = Float(time / length)
    frame[.drop] = isDrop(own) ? SoundFrame.drop(after: (time - own.start) / beatLength) : 0
    if let next = sections[(index + 1)...].prefix(3).firstIndex(where: isDrop) {
      let quiet = sections[..<next].suffix(3).reversed().prefix {
        !$0.isDrop && $0.strength < sections[next].strength - 0.15
      }
      let due = sections[next].start
      let start = max(quiet.last?.start ?? due - 8 * beatLength, due - Self.longestBuild * beatLength)
      frame[.build] = Float((time - start) / (due - start))
    }
    guard hasPulse, time < length else { return }
    // The bars of a section are joined up, so that it can swell, and steps only where the next one begins.
    let share = (time - own.start) / (end(ofSection: index) - own.start)
    let bar = (share * Double(own.bars) - 0.5).clamped(to: 0...Double(own.bars - 1))
    let later = own.strengths[min(Int(bar) + 1, own.bars - 1)]
    let swell = mix(Double(own.strengths[Int(bar)]), Double(later), bar - bar.rounded(.down))
    frame[.energy] = (Float(swell) + own.strength) / 2
  }
}

extension SongFeatures {
  /// Whether drums play, or a deep bass that is a good part of the sound.
  fileprivate func hasWeight(from start: Seconds, to end: Seconds) -> Bool {
    let lines = band.lines(from: start, to: end)
    let frames = frames(from: start, to: end)
    let deep = frames.count { Int($0.levels.x) - Int($0.levels.y) < 10 }
    return band.heavyStrokes(from: start, to: end).count >= 3
      || 2 * lines.count { (1..<45).contains($0.bass) } > lines.count && 2 * deep > frames.count
  }
}

/// A moment in a sound file.
package struct SongPlace: Sendable {
  package let time: Seconds
  /// Nil until it has been analysed, or with no lookahead.
  package let song: SongMap?
  /// Where the file begins in an album that is exported.
  let start: Seconds
  /// The part of the file that goes round.
  var loop: ClosedRange<Seconds>?

  package init(time: Seconds, in song: SongMap?, start: Seconds = 0) {
    self.time = time
    self.song = song
    self.start = start
  }

  /// Where to read the band. A stroke on a bar line may be timed a little before it. So a loop turns back a little early, or it
  /// might have that stroke at neither end.
  var bandTime: Seconds {
    guard let loop, time > loop.upperBound - min(0.025, loop.lowerBound) - 1e-6 else { return time }
    return max(0, time - loop.span)
  }

  /// The map, for as long as the song lasts.
  var map: SongMap? { song.flatMap { time < $0.length ? $0 : nil } }
}

extension Array {
  /// Of elements in the order of their times: the last by `time`, or else the first.
  package func lastIndex(by time: Seconds, _ timeOf: (Element) -> Seconds) -> Int {
    var range = indices
    while range.count > 1, case let middle = range.lowerBound + range.count / 2 {
      range = timeOf(self[middle]) <= time ? middle..<range.upperBound : range.lowerBound..<middle
    }
    return range.lowerBound
  }
}

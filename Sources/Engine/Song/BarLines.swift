import PhaseloopBase

/// What speaks for a bar line at each of some beats: a change of harmony or of sound, a kick, and no snare.
struct BarLines {
  /// What a bar that is not four beats long costs.
  private static let irregularity: Float = 25

  /// For each beat. A bar line has about 3, and the mean is 0.
  var scores: [Float]

  init(at beats: [Seconds], in features: SongFeatures) {
    let sounds = beats.indices.map {
      features.sound(from: beats[$0], to: $0 + 1 < beats.count ? beats[$0 + 1] : beats[$0] + 0.5)
    }
    func change(of part: KeyPath<SongFeatures.Sound, SIMD16<Float>>, over reach: Int) -> [Float] {
      let values = sounds.map { $0[keyPath: part] }
      let known = stride(from: reach, through: values.count - reach, by: 1).map { (beat: Int) in
        var before = values[beat - reach..<beat].reduce(.zero, +)
        var after = values[beat..<beat + reach].reduce(.zero, +)
        if part != \.timbre {
          (before, after) = (before / max(before.length, 1e-6), after / max(after.length, 1e-6))
        }
        return (after - before).length
      }
      return Array(
        (repeatElement(0, count: reach) + known.standardized + repeatElement(0, count: reach)).prefix(
          values.count))
    }
    func rise(in range: Int) -> [Float] {
      beats.map { (time: Seconds) in
        Float(
          features.frames[features.frames(from: time - 0.015, to: time + 0.035)].reduce(0) {
            max($0, $1.rises[range])
          })
      }.standardized
    }
    let cues: [(weight: Float, values: [Float])] = [
      (1, change(of: \.harmony, over: 4)), (1, change(of: \.harmony, over: 2)),
      (1, change(of: \.bassNotes, over: 2)),
      (0.5, change(of: \.bassNotes, over: 1)), (0.7, rise(in: 0)), (-0.5, rise(in: 3)),
      (2, Self.peaks(of: change(of: \.timbre, over: 8)).standardized),
    ]
    scores = beats.indices.map { (beat: Int) in cues.reduce(0) { $0 + $1.weight * $1.values[beat] } }
  }

  /// The beats that begin a bar, along the best path through the four places that a bar line can have.
  var firstBeats: [Int] {
    var totals = SIMD4<Float>.zero
    var origins: [SIMD4<UInt8>] = []
    for (beat, score) in scores.enumerated() {
      totals -= totals.max()
      let best = UInt8((0..<4).first { totals[$0] == 0 } ?? 0)
      origins.append(SIMD4((0..<4).map { totals[$0] < -Self.irregularity ? best : UInt8($0) }))
      totals =
        pointwiseMax(totals, SIMD4(repeating: -Self.irregularity)) + Self.votes(of: score, atBeat: beat)
    }
    var place = (0..<4).map { totals[$0] }.indexOfGreatest
    return origins.indices.reversed().filter { (beat: Int) in
      defer { place = Int(origins[beat][place]) }
      return beat % 4 == place
    }.reversed()
  }

  /// The middle of a bar is a little like its start.
  static func votes(of score: Float, atBeat beat: Int) -> SIMD4<Float> {
    var votes = SIMD4<Float>.zero
    votes[beat & 3] = score
    votes[(beat + 2) & 3] = 0.3 * score
    return votes
  }

  /// A change of section shows for many beats around it, but belongs to one.
  private static func peaks(of values: [Float]) -> [Float] {
    values.indices.map { (index: Int) in
      let lead = values[index] - max(values[max(0, index - 1)], values[min(values.count - 1, index + 1)])
      return max(0, lead).squareRoot() * max(0, values[index] + 1)
    }
  }
}

extension SongFeatures {
  /// The mean of some slices.
  struct Sound {
    var harmony: SIMD16<Float> = .zero
    var bassNotes: SIMD16<Float> = .zero
    /// In decibels, with what is far below the loudest band counted as silence.
    var timbre: SIMD16<Float> = .zero
  }

  func frames(from start: Seconds, to end: Seconds) -> Range<Int> {
    (Int(start * Self.frameRate)..<Int(max(start, end) * Self.frameRate)).clamped(to: frames.indices)
  }

  func sound(from start: Seconds, to end: Seconds) -> Sound {
    func slice(at time: Seconds) -> Int { Int(time * Self.frameRate / Double(Self.framesPerSlice) + 0.5) }
    let own = slices[
      (slice(at: start)..<max(slice(at: start) + 1, slice(at: end))).clamped(to: slices.indices)]
    var sound = Sound()
    for slice in own {
      sound.harmony += SIMD16(slice.harmony) / Float(own.count)
      sound.bassNotes += SIMD16(slice.bassNotes) / Float(own.count)
      for band in slice.timbre.indices {
        sound.timbre[band] += Self.power(of: slice.timbre[band]) / Float(own.count)
      }
    }
    let floor = sound.timbre.max() * 1e-3 + 1e-8
    for band in sound.timbre.indices { sound.timbre[band] = 10 * log10(sound.timbre[band] + floor) }
    return sound
  }
}

extension SIMD16<Float> {
  var length: Float { (self * self).sum().squareRoot() }
}

extension [Float] {
  var mean: Float { reduce(0, +) / Float(Swift.max(1, count)) }

  /// With a mean of 0, and a standard deviation of 1.
  fileprivate var standardized: [Float] {
    let mean = mean
    let deviation = map { ($0 - mean) * ($0 - mean) }.mean.squareRoot()
    return map { ($0 - mean) / (deviation + 1e-3) }
  }
}

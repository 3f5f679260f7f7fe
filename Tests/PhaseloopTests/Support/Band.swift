import PhaseloopBase
import PhaseloopEngine

/// A made-up band at 120 bpm, whose score is known.
struct Band {
  struct Note {
    let time: Seconds
    let length: Seconds
    let pitch: Int
  }

  static let bars: Int = 8
  /// Of each bar: A minor, with visits to D minor and E minor.
  static let roots: [Int] = [9, 9, 2, 9, 4, 9, 2, 9]

  var kicks: [Seconds] = (0..<2 * bars).map(Double.init)
  var snares: [Seconds] = (0..<2 * bars).map { Double($0) + 0.5 }
  var hats: [Seconds] = (0..<8 * bars).map { Double($0) / 4 }
  var bass: [Note] = (0..<4 * bars).map {
    Note(time: Double($0) / 2, length: 0.45, pitch: 33 + (roots[$0 / 4] + 3) % 12)
  }
  var chords: [Note] = (0..<bars).flatMap { (bar: Int) in
    [0, 3, 7].map { Note(time: 2 * Double(bar), length: 2, pitch: 55 + (roots[bar] + $0 + 5) % 12) }
  }
  var melody: [Note] = (0..<4 * bars).map {
    Note(time: Double($0) / 2, length: 0.48, pitch: [69, 72, 76, 81, 79, 76, 74, 72][$0 % 8])
  }
  /// Of the kicks at these times; the others have 1.
  var gains: [Seconds: Double] = [:]

  var withoutDrums: Band {
    var band = self
    (band.kicks, band.snares, band.hats) = ([], [], [])
    return band
  }

  func stopping(in rest: Range<Seconds>) -> Band {
    var band = self
    for part in [\Band.kicks, \.snares, \.hats] { band[keyPath: part].removeAll(where: rest.contains) }
    for part in [\Band.bass, \.chords, \.melody] { band[keyPath: part].removeAll { rest.contains($0.time) } }
    return band
  }

  var music: Music {
    var track = Array(repeating: 0.0, count: 2 * Self.bars * Audio.rate)
    var random = SeededRandom(seed: 3)
    func add(at time: Seconds, for length: Seconds, _ signal: (Seconds) -> Double) {
      let start = Int(time * Double(Audio.rate))
      for index in start..<min(track.count, start + Int(length * Double(Audio.rate))) {
        let age = Double(index - start) / Double(Audio.rate)
        track[index] += signal(age) * min(1, (length - age) / 0.01)
      }
    }
    for time in kicks {
      let gain = 0.4 * (gains[time] ?? 1)
      add(at: time, for: 0.4) {
        gain * exp(-$0 / 0.08) * fastSine(tau * (50 * $0 + 3 * (1 - exp(-$0 / 0.02))))
      }
    }
    for time in snares {
      add(at: time, for: 0.3) {
        0.25 * exp(-$0 / 0.05) * (random.next(in: -1...1) + 0.7 * fastSine(tau * 190 * $0))
      }
    }
    for time in hats {
      var last = (0.0, 0.0)
      add(at: time, for: 0.1) { (age: Seconds) in
        let hiss = random.next(in: -1...1)
        defer { last = (hiss, last.0) }
        return 0.06 * exp(-age / 0.02) * (hiss - 2 * last.0 + last.1)
      }
    }
    for (notes, gain) in [(bass, 0.1), (chords, 0.025), (melody, 0.07)] {
      for note in notes {
        let turn = tau * 440 * pow(2, Double(note.pitch - 69) / 12)
        add(at: note.time, for: note.length) { (age: Seconds) in
          let tone = (1...5).reduce(0) { $0 + fastSine(turn * Double($1) * age) / Double($1) }
          return gain * tone * min(1, age / 0.005) * exp(-age / (1.5 * note.length))
        }
      }
    }
    var music = Music()
    music.add(seconds: Double(2 * Self.bars)) { track[Int($0 * Double(Audio.rate) + 0.5)] }
    return music
  }
}

extension Music {
  /// One frame for each tick, as an export of it hears them.
  func frames(lookingAhead: Bool) throws -> [SoundFrame] {
    let song = lookingAhead ? song : nil
    let rig = try Rig()
    return blocks().enumerated().map { (tick: Int, block: [Sample]) in
      rig.session.tick(hearing: [block], at: SongPlace(time: Tick.seconds(in: tick), in: song))
      return rig.stage.dialled.sound
    }
  }
}

extension [SoundFrame] {
  /// The times at which a meter jumps.
  func jumps(of meter: Meter) -> [Seconds] {
    indices.filter { self[$0][meter] > ($0 > 0 ? self[$0 - 1][meter] : 0) + 0.15 }.map(Tick.seconds)
  }

  subscript(at time: Seconds) -> SoundFrame { self[Tick.count(in: time)] }
}

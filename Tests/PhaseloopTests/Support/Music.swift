import PhaseloopBase
import PhaseloopEngine
import Testing

/// Made-up sound, a passage at a time, that knows where its beats and kicks are.
struct Music {
  enum Style { case groove, breakdown, build, drop }

  private(set) var samples: [Float] = []
  private(set) var beats: [Seconds] = []
  private(set) var kicks: [Seconds] = []
  private var random: SeededRandom = SeededRandom(seed: 7)

  var length: Seconds { Double(samples.count) / Double(Audio.rate) }

  /// A groove, a breakdown, a build and a drop. Returns where each lies.
  mutating func playSong(bpm: Double, bars: Int = 8) -> [Style: Range<Seconds>] {
    Dictionary(
      uniqueKeysWithValues: [Style.groove, .breakdown, .build, .drop].map {
        ($0, play($0, bars: bars, bpm: bpm))
      })
  }

  @discardableResult mutating func play(_ style: Style, bars: Int, bpm: Double, gain: Double = 1) -> Range<
    Seconds
  > {
    let beat = 60 / bpm
    let length = Double(bars) * 4 * beat
    let times = (0..<bars * 4).map { self.length + Double($0) * beat }
    beats += times
    if style == .groove || style == .drop { kicks += times }
    var random = random
    return add(seconds: length) { (time: Seconds) in
      let hiss = random.next(in: -1...1)
      let age = flooredRemainder(time, beat)
      let offAge = flooredRemainder(time + beat / 2, beat)
      let pad = [220, 277.2, 329.6, 440.7].reduce(0) { $0 + fastSine(tau * $1 * time) } / 4
      switch style {
      case .breakdown: return gain * 0.1 * pad
      case .build:
        let progress = time / length
        let roll = exp(-flooredRemainder(time, beat / (progress < 0.5 ? 1 : 2)) / 0.04)
        return gain * (0.1 * pad + progress * (0.15 * pad + hiss * (0.1 + 0.3 * roll)))
      case .groove, .drop:
        let kick = exp(-age / 0.09) * fastSine(tau * (48 * age + 2.7 * (1 - exp(-age / 0.03))))
        // A sharp bass note on every off-beat, as loud as the kick.
        let pitch = [55, 55, 73.4, 65.4][Int(time / beat / 4) % 4]
        let tone = fastSine(tau * pitch * offAge) + 0.4 * fastSine(2 * tau * pitch * offAge)
        let bass = tone * min(1, offAge / 0.002) * ease((0.45 * beat - offAge) / 0.01) * exp(-offAge / 0.3)
        let clap = Int(time / beat) % 2 == 1 ? hiss * exp(-age / 0.05) : 0
        let lead = style == .drop ? 0.3 * (flooredRemainder(330 * time, 1) - 0.5) : 0
        let mix =
          0.5 * kick + 0.35 * bass + 0.15 * clap + 0.08 * hiss * exp(-offAge / 0.02) + 0.12 * pad + lead
        return gain * mix * (style == .drop ? 1 : 0.8)
      }
    }
  }

  /// Syllables of a buzzing voice, at uneven times and pitches.
  @discardableResult mutating func speak(seconds: Seconds) -> Range<Seconds> {
    let start = length
    while length < start + seconds {
      let duration = random.next(in: 0.09...0.33)
      let pitch = random.next(in: 100...170)
      let formant = random.next(in: 400...1400)
      let loudness = random.next(in: 0.04...0.12)
      add(seconds: duration) { (time: Seconds) in
        let voice = (1...12).reduce(0) { (sum: Double, partial: Int) in
          let hertz = pitch * Double(partial)
          return sum + fastSine(tau * hertz * time * (1 - 0.1 * time)) / (1 + pow((hertz - formant) / 400, 2))
        }
        return loudness * voice * sin(.pi * time / duration).squareRoot()
      }
      rest(seconds: pow(random.next(in: 0...0.8), 3))
    }
    return start..<length
  }

  mutating func rest(seconds: Seconds) { add(seconds: seconds) { _ in 0 } }

  @discardableResult mutating func add(seconds: Seconds, _ signal: (Seconds) -> Double) -> Range<Seconds> {
    let start = length
    samples += (0..<Int((seconds * Double(Audio.rate)).rounded())).map {
      Float(signal(Double($0) / Double(Audio.rate)))
    }
    return start..<length
  }

  func blocks(gain: Float = 1) -> [[Sample]] {
    stride(from: 0, through: samples.count - Audio.blockLength, by: Audio.blockLength).map { (start: Int) in
      samples[start..<start + Audio.blockLength].map {
        Sample(repeating: Int16(($0 * gain).clamped(to: -1...1) * 32767))
      }
    }
  }

  /// One frame for each tick.
  func frames(gain: Float = 1) -> [SoundFrame] {
    var analyzer = Analyzer()
    return blocks(gain: gain).map { (block: [Sample]) in
      var frame = analyzer.analyze(block)
      frame.trace = []
      return frame
    }
  }

  func write(to name: String, in box: Sandbox) throws {
    try box.write(".logs/music.raw", bytes: blocks().flatMap(\.self).withUnsafeBytes([UInt8].init))
    try box.run("ffmpeg -v error -y -f s16le -ar 48000 -ac 2 -i .logs/music.raw \(name)")
  }
}

extension Array {
  /// Of values that come one a tick, those in a stretch of time.
  subscript(seconds range: Range<Seconds>) -> ArraySlice<Element> {
    self[Tick.count(in: range.lowerBound)..<Swift.min(count, Tick.count(in: range.upperBound))]
  }
}

extension Collection<SoundFrame> {
  func mean(_ meter: Meter) -> Float { reduce(0) { $0 + $1[meter] } / Float(count) }
  func peak(_ meter: Meter) -> Float { reduce(0) { Swift.max($0, $1[meter]) } }
}

extension Range<Seconds> {
  func after(_ seconds: Seconds) -> Range<Seconds> { lowerBound + seconds..<upperBound }
}

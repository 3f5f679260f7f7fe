import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import Testing

/// One frame for each tick of a signal given as a function of time.
private func analyze(seconds: Double, _ signal: (Double) -> Double) -> [SoundFrame] {
  var analyzer = Analyzer()
  return (0..<Int(seconds * 120)).map { (tick: Int) in
    analyzer.analyze(
      (0..<400).map {
        Sample(repeating: Int16(signal(Double(tick * 400 + $0) / 48_000).clamped(to: -1...1) * 32767))
      })
  }
}

struct SoundTests {
  private static let bar: String =
    #"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 2000, "alpha": "level"}]}"#

  @Test(
    "a steady tone stands still on the scope, peaks in its band, and is no beat",
    arguments: [55.0, 110, 441.3, 1200, 8000])
  func tone(hertz: Double) throws {
    let frames: [SoundFrame] = analyze(seconds: 3) { 0.3 * sin(tau * hertz * $0) }
    let last: SoundFrame = try #require(frames.last)
    for frame in frames.suffix(30) {
      #expect(zip(frame.trace, last.trace).allSatisfy { abs($0.x - $1.x) < 0.1 })
      #expect(frame.trace.count == 600)
    }
    let band: Int = try #require((0..<64).max { last.bands[$0] < last.bands[$1] })
    #expect(abs(Double(band) + 0.5 - 64 * log(hertz / 50) / log(200)) <= 1)
    #expect(frames.allSatisfy { $0[.beat] == 0 })
    let range: Int = hertz < 150 ? 1 : hertz < 2000 ? 2 : 3
    #expect(last.meters[range] > 0.85)
    #expect((1...3).allSatisfy { $0 == range || last.meters[$0] < 0.7 })
  }

  @Test("kicks are found under bass and pads", arguments: [80.0, 104, 128, 150, 170])
  func kicks(tempo: Double) {
    let beat: Double = 60 / tempo
    let frames: [SoundFrame] = analyze(seconds: 0.5 + 24 * beat) { (time: Double) in
      let age: Double = flooredRemainder(time - 0.5, beat)
      let kick: Double =
        time < 0.5 ? 0 : 0.5 * exp(-age / 0.08) * sin(tau * (48 * age + 2.7 * (1 - exp(-age / 0.03))))
      let bass: Double = 0.2 * sin(tau * [55, 73.4, 65.4, 49][Int(time / beat / 3) % 4] * time)
      return kick + bass + [220, 277.2, 329.6].reduce(0) { $0 + 0.08 * sin(tau * $1 * time) }
    }
    let found: [Double] = frames.indices.filter { frames[$0][.beat] == 1 }.map { Double($0) / 120 }
    let hits: Int = (0..<24).count { (kick: Int) in
      found.contains { abs($0 - 0.5 - Double(kick) * beat) < 0.04 }
    }
    #expect(hits >= 23)
    #expect(found.count <= 26)
  }

  @Test(
    "silence, an offset and hiss stay still", arguments: [(0.0, 0.0), (0, 0.001), (0, 0.01), (0.02, 0.001)])
  func hiss(offset: Double, size: Double) {
    var random = SeededRandom(seed: 3)
    let frames: [SoundFrame] = analyze(seconds: 5) { _ in offset + random.next(in: -size...size) }
    #expect(
      frames.dropFirst(offset == 0 ? 0 : 120).allSatisfy {
        $0[.level] == 0 && $0.bands == .zero && $0.trace.isEmpty
      })
  }

  @Test("a room's rumble stays still, and a quiet voice over it does not")
  func rumble() {
    var random = SeededRandom(seed: 5)
    var drift: Double = 0
    let frames: [SoundFrame] = analyze(seconds: 5) { (time: Double) in
      drift = drift * 0.998 + random.next(in: -0.0001...0.0001)
      return drift + (time > 4 ? 0.01 * (flooredRemainder(130 * time, 1) - 0.5) : 0)
    }
    #expect(frames[..<480].allSatisfy { $0[.level] == 0 })
    #expect(frames[540][.level] > 0.5)
  }

  @Test("the same sound in every format gives the same picture")
  func formats() throws {
    let box = try Sandbox()
    try box.write("bar.json", Self.bar)
    try box.run(
      "ffmpeg -v error -f lavfi -i 'aevalsrc=sin(2*PI*330*t)*(0.4+0.3*cos(9*t))*tanh(30*t):d=2:s=48000' source.wav"
    )
    func levels(_ file: String) throws -> [Double] {
      try box.frames("bar.json --audio \(file) --fps 30", width: 8, height: 8).map { $0.green(4, 4) }
    }
    let expected: [Double] = try levels("source.wav")
    #expect(expected.count == 60)
    #expect((expected.min() ?? 1) < 0.4)
    for variant in [
      "-c:a pcm_u8 a.wav", "-c:a pcm_s24le -ar 96000 a.wav", "-c:a pcm_s32le -ac 6 a.wav",
      "-c:a pcm_f32le -ar 44100 a.wav", "-c:a pcm_f64le a.wav",
      "-rf64 always -metadata title=odd a.wav", "-ar 8000 A.WAV", "-c:a pcm_mulaw a.wav", "a.mp3", "a.flac",
      "a.ogg", "a.m4a", "-f lavfi -i color=d=2 a.mp4",
    ] {
      try box.run("ffmpeg -v error -y -i source.wav \(variant)")
      let found: [Double] = try levels(String(variant.split(separator: " ").last ?? ""))
      #expect(abs(found.count - 60) <= 1, "\(variant)")
      #expect(zip(found, expected).dropFirst().allSatisfy { abs($0 - $1) < 0.06 }, "\(variant)")
    }
  }

  @Test(
    "a bad sound file is refused with its cause",
    arguments: [
      (": > a.wav", "empty"), ("echo hello > a.wav", "not a sound file"),
      ("ffmpeg -v error -f lavfi -i sine=d=1 b.wav; head -c 9000 b.wav > a.wav", "truncated"),
    ])
  func badFiles(making: String, words: String) throws {
    let outcome: Outcome = try Sandbox().attempt(making + "; phaseloop render siri --audio a.wav -o a.mp4")
    #expect(outcome.status == 2, "\(outcome.errors)")
    #expect(outcome.errors.contains("a.wav"), "\(outcome.errors)")
    #expect(outcome.errors.contains(words), "\(outcome.errors)")
  }

  @Test("clicks show within a frame of their sound, at the start and after an hour", arguments: [0.0, 3598])
  func clicksAtLength(start: Double) throws {
    let box = try Sandbox()
    try box.write("bar.json", Self.bar)
    // A click half a second into every second, at a rate that must be converted.
    try box.run(
      "ffmpeg -v error -f lavfi -i 'aevalsrc=between(t\\,0.5\\,0.502)*sin(2*PI*2000*t):d=1:s=11025' one.wav")
    try box.run("ffmpeg -v error -stream_loop 3599 -i one.wav -c copy hour.wav")
    try box.run(
      "phaseloop render bar.json --audio hour.wav --at \(start) \(start == 0 ? "--duration 2" : "") --fps 29.97 --size 16x16 -o a.mp4"
    )
    let levels: [Double] = try box.decode("a.mp4", width: 16, height: 16).map { $0.green(8, 8) }
    let seen: [Double] = levels.indices.dropFirst().filter { levels[$0] > levels[$0 - 1] + 0.4 }.map {
      Double($0) * 1.001 / 30
    }
    let sound: [UInt8] = try box.run("ffmpeg -v error -i a.mp4 -ac 1 -ar 48000 -f u8 -").bytes
    let heard: [Double] = [0, 48_000].compactMap { sound[$0...].firstIndex { $0 > 170 } }.map {
      Double($0) / 48_000
    }
    #expect(levels.count == 60)
    #expect(seen.count == 2)
    #expect(heard.count == 2)
    for (click, (picture, sound)) in zip([0.5, 1.5], zip(seen, heard)) {
      #expect(abs(picture - click) <= 1.001 / 30)
      #expect(abs(sound - click) < 0.002)
    }
  }

  @Test("every built-in scene answers sound, and still closes its loop", arguments: BuiltIn.sceneNames)
  func galleryAtLength(name: String) throws {
    let box = try Sandbox()
    try box.run(
      "ffmpeg -v error -f lavfi -i 'aevalsrc=(sin(500*t)+sin(3000*t)+sin(30000*t))*(0.2+0.1*sin(5*t)):d=3' a.wav -af volume=0 quiet.wav"
    )
    #expect(
      try box.still("\(name) --at 1.5 --audio a.wav").meanDifference(
        from: try box.still("\(name) --at 1.5 --audio quiet.wav")) > 0.1)
    #expect(try Join(name, seconds: 2.2, start: 0.5, sound: box.path("a.wav")).isSeamless)
  }

  @Test("--gain with no sound to act on says so")
  func idleGain() throws {
    #expect(
      try Sandbox().run("phaseloop render ring --gain 2 --size 16x16 -o a.png").errors.contains(
        "only on --audio"))
  }

  @Test("a constant offset changes neither the scope nor the level", arguments: [0.1, -0.4])
  func offset(amount: Double) {
    func hear(offset: Double) -> SoundFrame {
      var analyzer = Analyzer(gain: 10)
      return (0..<240).map { (tick: Int) in
        analyzer.analyze(
          (0..<Audio.blockLength).map {
            Sample(
              repeating: Int16(
                32767 * (offset + 0.05 * sin(tau * 440 * Double(tick * Audio.blockLength + $0) / 48000))))
          })
      }[239]
    }
    let (clean, shifted) = (hear(offset: 0), hear(offset: amount))
    #expect(abs(clean[.level] - shifted[.level]) < 0.02)
    #expect(!clean.trace.isEmpty && zip(clean.trace, shifted.trace).allSatisfy { abs($0.x - $1.x) < 0.02 })
  }

}

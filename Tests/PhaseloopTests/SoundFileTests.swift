import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

struct SoundFileTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func samples(of name: String, skipping blocks: Int = 0) throws -> [SIMD2<Double>] {
    let file = try SoundFile(path: box.path(name), from: blocks * Audio.blockLength)
    var samples: [Sample] = []
    while case let more = try file.read(upTo: .max), !more.isEmpty { samples += more }
    return samples.map { SIMD2(Double($0.x), Double($0.y)) / 32768 }
  }

  private func peaks(of name: String) throws -> SIMD2<Double> {
    try samples(of: name).reduce(.zero, pointwiseMax)
  }

  /// A mono or many-channel WAV with no mask, whose header says what it is told to.
  private func writeWAV(channels: Int = 1, bits: Int = 16, block: Int, length: Int? = nil, data: [UInt8])
    throws
  {
    func bytes(_ value: Int, _ count: Int) -> [UInt8] { (0..<count).map { UInt8(value >> (8 * $0) & 255) } }
    let format = [
      bytes(1, 2), bytes(channels, 2), bytes(48_000, 4), bytes(48_000 * block, 4), bytes(block, 2),
    ]
    let parts = [
      Array("RIFF".utf8), bytes(36 + (length ?? data.count), 4), Array("WAVEfmt ".utf8), bytes(16, 4),
      format.flatMap(\.self), bytes(bits, 2), Array("data".utf8), bytes(length ?? data.count, 4), data,
    ]
    try box.write("a.wav", bytes: parts.flatMap(\.self))
  }

  @Test(
    "each speaker of each layout lands on its own side",
    arguments: [
      ("quad", "a.wav"), ("5.0", "a.flac"), ("5.1", "a.ogg"), ("6.1", "a.wav"), ("7.1", "a.caf"),
      ("FL+FR+TFL+TFR", "a.wav"), ("FC+BL+BR+TBL+TBR", "a.wav"),
    ])
  func layouts(layout: String, name: String) throws {
    let named = ["quad": "BL BR", "5.0": "BL BR", "5.1": "FR FC BL", "6.1": "BC SL SR", "7.1": "FC BR SL"]
    for speaker in (named[layout] ?? layout).split(whereSeparator: { " +".contains($0) }) {
      try box.run("ffmpeg -v error -y -f lavfi -i sine=d=0.2 -af 'pan=\(layout)|\(speaker)=0.9*c0'  \(name)")
      let peaks = try peaks(of: name)
      #expect((peaks.x > 0.01) == !speaker.hasSuffix("R"), "\(speaker)")
      #expect((peaks.y > 0.01) == !speaker.hasSuffix("L"), "\(speaker)")
    }
  }

  @Test("channels with no mask are taken as quad, 5.0 and 6.1", arguments: [(4, 2), (5, 3), (7, 5)])
  func unmarkedLayouts(channels: Int, rearLeft: Int) throws {
    try writeWAV(
      channels: channels, block: 2 * channels, data: (0..<2 * channels).map { $0 / 2 == rearLeft ? 64 : 0 })
    #expect(try peaks(of: "a.wav").x > 0.05)
    #expect(try peaks(of: "a.wav").y == 0)
  }

  @Test(
    "any byte order and rate gives the sine that was written, also after a skip",
    arguments: [
      "-B -r 44100 -t wavpcm a.wav", "-r 96000 a.aiff", "-r 22050 a.flac", "-r 48000 a.w64", "-r 8000 a.au",
    ])
  func encodings(output: String) throws {
    try box.run("sox -n -b 24 \(output) synth 5 sine 441 vol 0.5")
    let name = String(output.split(separator: " ").last ?? "")
    for blocks in [0, 421] {
      let found = try samples(of: name, skipping: blocks)
      #expect(found.count == (600 - blocks) * 400)
      let errors = (2000..<found.count - 2000).map {
        abs(found[$0].y - 0.5 * sin(tau * 441 * Double($0 + 400 * blocks) / 48_000))
      }
      #expect(errors.max() ?? 1 < 2e-4)
    }
  }

  @Test("a WAV that did not know its length is read to its end", arguments: [0, 0xFFFF_FFFF, 0x7FFF_F000])
  func placeholders(length: Int) throws {
    try writeWAV(block: 2, length: length, data: (0..<1600).map { $0 % 2 == 0 ? 0 : 32 })
    #expect(try samples(of: "a.wav") == Array(repeating: SIMD2(0.25, 0.25), count: 800))
  }

  @Test(
    "a header that contradicts itself is refused", arguments: [(1, 24, 4), (1, 16, 4), (2, 16, 2), (1, 8, 2)])
  func contradictions(channels: Int, bits: Int, block: Int) throws {
    try writeWAV(
      channels: channels, bits: bits, block: block, data: (0..<4800).map { UInt8($0 % 4 == 3 ? 0 : 9) })
    #expect(refusal { try samples(of: "a.wav") }.contains("a.wav: the WAV's header contradicts itself"))
  }

  @Test("a cut RF64 is refused, and a cut FLAC or AIFF is read as far as it goes")
  func truncation() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i anoisesrc=d=2 -rf64 always a.wav a.flac a.aiff && truncate -s 50000 a.*")
    #expect(refusal { try samples(of: "a.wav") }.contains("should hold 2 s"))
    for name in ["a.flac", "a.aiff"] {
      #expect(try SoundFile.survey(path: box.path(name)).warning?.contains("truncated") == true)
    }
  }

  @Test("a pipe says that it cannot be used", arguments: ["/dev/stdin", "-", "<(echo)"])
  func pipes(source: String) throws {
    let outcome = try box.attempt("echo | phaseloop render siri -o a.mp4 --audio \(source)")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains("cannot come from a pipe"))
  }

  @Test("a video's sound is its default track")
  func defaultTrack() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i anullsrc=d=1:cl=5.1 -f lavfi -i sine=d=1 -map 0 -map 1 -c:a flac "
        + "-disposition:a:0 0 -disposition:a:1 default a.mkv")
    #expect(try peaks(of: "a.mkv").x > 0.1)
  }

  @Test(
    "a video's sound starts late, and pauses, where its timestamps say",
    arguments: ["-c:a flac a.mkv", "-c:a mp2 a.ts"])
  func timestamps(output: String) throws {
    let delay = 0.5
    try box.run(
      "ffmpeg -v error -f lavfi -i color=d=4:s=16x16 -f lavfi -i sine=d=2:r=48000:samples_per_frame=480 "
        + "-af \"asetpts='PTS+(\(delay)+gte(T,1))/TB'\" \(output)")
    let found = try samples(of: String(output.split(separator: " ").last ?? ""))
    func sounds(at time: Seconds) -> Bool {
      found.dropFirst(Int((time + delay) * 48_000)).prefix(480).contains { $0.x > 0.05 }
    }
    #expect([0.05, 0.9, 1.15, 1.9, 2.1, 2.9].map(sounds) == [true, true, false, false, true, true])
    #expect(!sounds(at: -0.06))
  }

  @Test(
    "the scope and the bands show a tone however the channels share it",
    arguments: [1.0, 0, -0.5, -0.82, -1, -2])
  func phases(right: Double) throws {
    var analyzer = Analyzer()
    var frame = SoundFrame()
    for tick in 0..<360 {
      let tone = (0..<400).map { 9000 * sin(tau * 440 * Double(400 * tick + $0) / 48_000) }
      frame = analyzer.analyze(tone.map { Sample(Int16($0), Int16($0 * right)) })
    }
    var mixer = SceneMixer(Stage(try scene(#"{"layers": [{"shape": "scope"}]}"#)))
    mixer.step([.sound(frame)])
    #expect(drawList(mixer.stage).vertices.contains { $0.y < 180 - 0.4 * 180 })
    #expect(frame.bands.max() > 0.9)
  }

  @Test("tones in and out of phase both show in the bands")
  func mixedPhases() {
    var analyzer = Analyzer()
    var frame = SoundFrame()
    for tick in 0..<360 {
      frame = analyzer.analyze(
        (0..<400).map { (index: Int) in
          let time = Double(400 * tick + index) / 48_000
          let tones = SIMD2(sin(tau * 400 * time), sin(tau * 800 * time)) * 9000
          return Sample(Int16(tones.x + tones.y), Int16(tones.x - tones.y))
        })
    }
    for hertz in [400.0, 800] { #expect(frame.bands[Int(64 * log(hertz / 50) / log(200))] > 0.5) }
  }

  @Test(
    "a gap in a recording's timestamps becomes silence",
    arguments: ["a.webm -c:a libopus", "a.mka -c:a flac"])
  func gap(file: String) throws {
    let box = try Sandbox()
    let name = file.prefix { $0 != " " }
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=d=4:r=48000 -af \"aselect='not(between(t,1,2))'\" \(file.dropFirst(name.count)) \(name)"
    )
    let survey = try SoundFile.survey(path: box.path(String(name)))
    #expect(abs(survey.length - 4) < 0.05 && survey.warning == nil)
  }

  @Test(
    "damage is judged by the sound, and not by what ffmpeg says of a cover",
    arguments: ["mp3", "m4a", "webm"])
  func damage(suffix: String) throws {
    let box = try Sandbox()
    try box.run(
      """
      ffmpeg -v error -f lavfi -i anoisesrc=d=4 -movflags faststart a.\(suffix) && head -c 15000 a.\(suffix) > cut.\(suffix) &&
      ffmpeg -v error -f lavfi -i color -frames 1 c.jpg && ffmpeg -v error -i a.\(suffix) -i c.jpg -map 0 -map 1 -c:v copy b.mp3 &&
      sed -i 's,image/jpeg,image/png\\x00,' b.mp3
      """)
    #expect(try SoundFile.survey(path: box.path("b.mp3")).warning == nil)
    #expect(try SoundFile.survey(path: box.path("cut.\(suffix)")).warning?.contains("truncated") == true)
  }

  @Test("an Ogg that was chained from the same song is read whole", arguments: ["", "tag"])
  func chainedToItself(between: String) throws {
    try box.write("tag", "TAG" + String(repeating: " ", count: 125))
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=d=1:r=48000 a.ogg; cat a.ogg \(between) a.ogg a.ogg > b.ogg")
    #expect(abs(try samples(of: "b.ogg").count - 3 * 48_000) < 4800)
  }

  @Test("a tag after a FLAC is no damage")
  func taggedFLAC() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=d=7.3 a.flac; (printf TAGx; head -c 124 /dev/zero) >> a.flac")
    #expect(try box.run("phaseloop sections a.flac").errors == "")
  }
}

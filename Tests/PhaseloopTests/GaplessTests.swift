import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// Where one track of an album ends and the next begins.
struct GaplessTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func samples(of name: String) throws -> [Double] {
    let file = try SoundFile(path: box.path(name))
    var samples: [Sample] = []
    while case let more = try file.read(upTo: .max), !more.isEmpty { samples += more }
    return samples.map { Double($0.x) / 32768 }
  }

  @Test("a tone that is cut into tracks of mixed formats and rates has no tick and no gap", arguments: 1...4)
  func tone(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    let hertz = Double(Int.random(in: 100...3000, using: &random))
    var (heard, start) = ([Double](), 0.0)
    for track in 0..<5 {
      let rate = [22_050, 32_000, 44_100, 44_100, 48_000, 88_200, 96_000].shuffled(using: &random)[0]
      let name = "\(track)." + ["wav", "flac", "aiff", "wv", "m4a -c:a alac"].shuffled(using: &random)[0]
      let count = Int.random(in: rate / 5...rate / 2, using: &random)
      let words = name.split(separator: " ")
      try box.run(
        "ffmpeg -v error -f lavfi -i 'aevalsrc=0.5*cos(2*PI*\(hertz)*(t+\(start))):s=\(rate):d=1' -af atrim=end_sample=\(count) "
          + (words.dropFirst() + words.prefix(1)).joined(separator: " "))
      heard += try samples(of: String(words[0]))
      start += Double(count) / Double(rate)
    }
    // Each sample of a pure tone follows from the two before it.
    let factor = 2 * cos(tau * hertz / 48_000)
    let jolts = (2..<heard.count).map { abs(heard[$0] - factor * heard[$0 - 1] + heard[$0 - 2]) }
    #expect(jolts.max() ?? 1 < 0.002, "\(hertz) Hz")
    #expect(abs(Double(heard.count) - start * 48_000) < 5)
  }

  @Test(
    "a lossy track is as long as the music that it was made from", arguments: ["m4a", "mp3", "ogg", "opus"],
    [50_777, 51_200, 51_201])
  func length(suffix: String, count: Int) throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=r=48000:d=2 -af atrim=end_sample=\(count) a.\(suffix)")
    #expect(try samples(of: "a.\(suffix)").count == count)
  }

  @Test(
    "MP3, Ogg and Opus need no ffmpeg, whatever they are called, and say nothing",
    arguments: ["mp3", "ogg", "opus"])
  func alone(format: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=d=2 -f \(format) song.bin")
    let outcome = try box.run("PATH=/nowhere; phaseloop render song.bin --size 16x16 --fps 2 -o -")
    #expect(outcome.bytes.count == 4 * 16 * 16 * 4 && outcome.errors.isEmpty, "\(outcome.errors)")
  }

  @Test(
    "a file is read to its end, though it states no length or was joined from two",
    arguments: [
      "make -q:a 2 -write_xing 0 -t 4 a.mp3", "make -t 2 b.mp3; cat b.mp3 b.mp3 > a.mp3",
      "make -t 2 b.ogg; make -t 2 c.ogg; cat b.ogg c.ogg > a.ogg",
    ])
  func wholeFile(making: String) throws {
    try box.run(
      "make() { ffmpeg -v error -f lavfi -i anoisesrc -af 'volume=lt(t\\,0.3):eval=frame' \"$@\"; }; \(making)"
    )
    #expect(abs(try SoundFile.survey(path: box.path(box.files()[0])).length - 4) < 0.15)
  }
}

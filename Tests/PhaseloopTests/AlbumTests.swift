import Foundation
import PhaseloopBase
import Testing

/// Several songs as one video.
struct AlbumTests {
  private static let titles: [String] = ["One = 1; #a \\", "-two\u{e9}", "%d Three"]

  /// Three tones that last 10.003, 4.5 and 11 s, each with its own rate.
  private func album() throws -> Sandbox {
    let box = try Sandbox()
    try box.run("mkdir album")
    for (index, (seconds, rate)) in [(10.003, 48_000), (4.5, 44_100), (11, 48_000)].enumerated() {
      try box.run(
        "ffmpeg -v error -f lavfi -i sine=\(300 * (index + 1)):d=\(seconds):r=\(rate) -ac 2 -metadata 'title=\(Self.titles[index])' "
          + "-metadata artist=Us -metadata 'album=The Record' album/\(index + 1).flac")
    }
    return box
  }

  @Test(
    "each song has a chapter, and the video has a title and an artist", arguments: ["mp4", "webm", "mov"])
  func chapters(suffix: String) throws {
    let box = try album()
    func probe(_ arguments: String) throws -> (tags: [String: String], chapters: [[String: Any]]) {
      try box.run(
        "phaseloop render \(arguments) --set trails=0 --size 64x36 --fps 2 --force -o album/all.\(suffix)")
      try box.run("ffprobe -v error -show_chapters -show_format -of json album/all.\(suffix) > probe.json")
      let root = try box.json("probe.json")
      let tags = (root["format"] as? [String: Any])?["tags"] as? [String: String] ?? [:]
      return (
        Dictionary(tags.map { ($0.lowercased(), $1) }) { $1 }, root["chapters"] as? [[String: Any]] ?? []
      )
    }
    let one = try probe("album/2.flac")
    #expect(one.tags["title"] == Self.titles[1] && one.tags["artist"] == "Us" && one.chapters.isEmpty)
    // The video that was just written to the folder is no song of the album.
    let all = try probe("album")
    #expect(all.tags["title"] == "The Record" && all.tags["artist"] == "Us")
    #expect(all.chapters.map { ($0["tags"] as? [String: String])?["title"] } == Self.titles)
    #expect(all.chapters.map { Double("\($0["start_time"] ?? "")") } == [0, 10.003, 14.503])
    #expect(
      try probe("album --at 12 --duration 6").chapters.map { Double("\($0["start_time"] ?? "")") } == [
        0, 2.503,
      ])
    #expect(try probe("siri --audio album/1.flac").tags["title"] == nil)
    #expect(box.files(in: "album") == ["1.flac", "2.flac", "3.flac", "all.\(suffix)"])
  }

  @Test("the songs follow each other to the sample, from wherever the video starts", arguments: [0, 12.25])
  func gapless(start: Double) throws {
    let box = try Sandbox()
    try box.run("sox -n -r 48000 -b 16 -c 2 whole.wav synth 20 whitenoise vol 0.3")
    try box.run(
      "sox whole.wav a.wav trim 0 480123s; sox whole.wav b.wav trim 480123s 77s; sox whole.wav c.wav trim 480200s"
    )
    try box.write("list.m3u", "a.wav\nb.wav\nc.wav\n")
    try box.run("phaseloop render sine --audio list.m3u --at \(start) --size 16x16 --fps 4 -o all.mov")
    let heard = try box.run("ffmpeg -v error -i all.mov -map 0:a -f s16le -").bytes
    #expect(try heard == box.run("sox whole.wav -t raw - trim \(start)").bytes)
  }

  @Test("each song has its card, and a look of its own though they share a cover")
  func looks() throws {
    let box = try album()
    try box.run(
      "ffmpeg -v error -f lavfi -i color=black:64x64,drawbox=0:0:32:48:red:fill -frames:v 1 album/cover.png")
    for seed in 1...4 {
      let show = try WrittenShow("album --seed \(seed) --without cover", in: box)
      #expect(show.shots.map(\.time) == [0, 10.008, 14.508] && Set(show.shots.map(\.scene)).count == 3)
      #expect(WrittenShow.families(of: show.shots).count == show.shots.count { $0.palette != "0" })
    }
    try box.write("show.json", try WrittenShow("album", in: box).text)
    let plain = try box.frames("demo --audio album --fps 1")
    #expect(try box.frames("show.json --audio album --fps 1") == plain)
    let named = try box.frames("album/*.flac --fps 1")
    #expect(plain.indices.filter { named[$0] == plain[$0] } == [0, 9, 10, 24, 25])
  }

  @Test("a bad song in a folder is skipped with a warning, and one that is named is an error")
  func badSong() throws {
    let box = try album()
    try box.write("album/2.flac", "not sound")
    let outcome = try box.run("phaseloop direct album")
    #expect(outcome.errors.contains("skipping album/2.flac") && outcome.output.contains("0:10.008"))
    let refused = try box.attempt("phaseloop render album/1.flac album/2.flac -o a.mp4")
    #expect(refused.status == 2 && refused.errors.contains("album/2.flac") && box.files() == ["album"])
    try box.run("yes album/1.flac | head -257 > many.m3u || true")
    #expect(try box.attempt("phaseloop render many.m3u -o a.mp4").errors.contains("past the limit of 256"))
  }

  @Test("a long mix gets a new look with each of its songs, and repeats no picture from one to another")
  func mixAtLength() throws {
    let box = try Sandbox()
    for (index, bpm) in [128.0, 100, 150].enumerated() {
      var music = Music()
      for style in [Music.Style.groove, .drop] { music.play(style, bars: 8, bpm: bpm) }
      try music.write(to: "part.wav", in: box)
      try box.run("sox part.wav -r 22050 \(index).wav repeat 9 trim 0 178 pad 0 2")
    }
    try box.run("sox 0.wav 1.wav 2.wav mix.wav")
    let songs = Dictionary(grouping: try WrittenShow("mix.wav", in: box).shots) { Int(($0.time + 3) / 180) }
    let families = (0..<3).map { WrittenShow.families(of: songs[$0] ?? []) }
    #expect(families.allSatisfy { $0.count == 1 } && Set(families).count == 3)
    let looks = songs.values.flatMap { Set($0.map { $0.scene + $0.palette }) }
    #expect(Set(looks).count == looks.count)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage
import Testing

/// Tags, covers, names and lists, as other programs leave them.
struct MusicLibraryTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i sine=d=0.5 -id3v2_version 0 -f mp3 .bare")
  }

  /// An MP3 with an ID3v2.4 tag of these frames.
  private func write(_ name: String, frames: [(name: String, bytes: [UInt8])]) throws {
    func size(_ count: Int) -> [UInt8] { [21, 14, 7, 0].map { UInt8(count >> $0 & 0x7F) } }
    var body: [UInt8] = []
    for frame in frames {
      body += [Array(frame.name.utf8), size(frame.bytes.count), [0, 0], frame.bytes].joined()
    }
    let parts: [[UInt8]] = [Array("ID3".utf8), [4, 0, 0], size(body.count), body, try box.bytes(".bare")]
    try box.write(name, bytes: Array(parts.joined()))
  }

  private func picture(_ color: String, as suffix: String = "png") throws -> [UInt8] {
    try box.run("ffmpeg -v error -y -f lavfi -i color=\(color):s=32x32 -frames 1 .art.\(suffix)")
    return try box.bytes(".art.\(suffix)")
  }

  private func hasRedCover(_ song: String) throws -> Bool {
    try box.write(".cover.json", #"{"layers": [{"shape": "image", "file": "{cover}"}]}"#)
    return try box.still("./.cover.json --audio \(song)")[80, 45].prefix(3).map { $0 / 128 } == [1, 0, 0]
  }

  private func songs(in name: String) throws -> [String] {
    try SongList([box.path(name)]).paths.map(Path.name)
  }

  @Test("every artist is shown, and Latin-1 has Windows' extra characters")
  func texts() throws {
    try write(
      "a.mp3", frames: [("TIT2", [0, 0x44, 0x92, 0xE9, 0x96, 0x80]), ("TPE1", Array("\u{3}Ann\0Bö".utf8))])
    #expect(Companions(of: box.path("a.mp3")).playing == NowPlaying(title: "D’é–€", artist: "Ann, Bö"))
    let old: [UInt8] = Array("TAGCaf".utf8) + [0xE9, 0x85] + Array(repeating: 0, count: 120)
    try box.write("b.xyz", bytes: box.bytes(".bare") + old)
    #expect(Companions(of: box.path("b.xyz")).playing.title == "Café…")
  }

  @Test(
    "the front cover wins, whatever kind of picture its label claims",
    arguments: ["png", "jpg", "webp", "bmp"])
  func front(suffix: String) throws {
    let label = Array("\0image/jpeg\0".utf8)
    try write(
      "a.mp3",
      frames: [
        ("APIC", label + [4, 0] + picture("blue")), ("APIC", label + [3, 0] + picture("red", as: suffix)),
      ])
    #expect(try hasRedCover("a.mp3"))
  }

  @Test(
    "a cover is found under the song's name, and above a disc's folder but no other",
    arguments: [
      ("a/Song.mp3", "a/song.PNG", true), ("a/CD1/1.mp3", "a/cover.png", true),
      ("a/Live (Disc 2)/1.mp3", "a/Folder.png", true),
      ("a/Discovery/1.mp3", "a/cover.png", false),
    ])
  func beside(song: String, cover: String, isShown: Bool) throws {
    try write(song, frames: [])
    try box.write(cover, bytes: picture("red"))
    #expect(try hasRedCover("'\(song)'") == isShown)
  }

  @Test(
    "an album of any size plays by its discs and tracks, and any other folder by its names",
    arguments: [true, false])
  func order(isOneAlbum: Bool) throws {
    let names = (0..<60).map { "\($0 % 30 + 1) \($0 < 30 ? "b" : "a").mp3" }
    for (index, name) in names.enumerated() {
      let texts = [
        "TRCK": "\(index % 30 + 1)/30", "TPOS": "\(index / 30 + 1)",
        "TALB": isOneAlbum || index > 0 ? "A" : "B",
      ]
      try write("a/" + name, frames: texts.map { ($0, [3] + $1.utf8) })
    }
    let byName = zip(names[30...], names).flatMap { [$0, $1] }
    #expect(try songs(in: "a") == (isOneAlbum ? names : byName))
  }

  @Test("a folder's songs are found by their content, and its other files are left out")
  func suffixes() throws {
    try box.write("a/back.dat", bytes: picture("red"))
    try box.write("a/rip.log", bytes: [0xFF, 0xFE, 0x45, 0])
    try box.run("cd a; echo words > notes; cp ../.bare 0; ffmpeg -v error -i 0 1.mka 2.mp2 3.tta")
    #expect(try songs(in: "a") == ["0", "1.mka", "2.mp2", "3.tta"])
  }

  @Test(
    "a name that is not UTF-8 opens, alone, in a folder and in a list, and can be written",
    arguments: ["mp3", "m4a"])
  func bytes(suffix: String) throws {
    try box.run(
      #"n=$'Caf\xe9'; mkdir $n; ffmpeg -v error -i .bare $n/$n.\#(suffix); echo $n/$n.\#(suffix) > a.m3u; for input in $n $n/* a.m3u; do "#
        + "phaseloop render $input --size 16x16 --force -o $n.png && test -s $n.png || exit 1; done")
    #expect(Companions(of: try SongList([box.path("a.m3u")]).paths[0]).playing.title == "Caf\u{FFFD}")
  }

  @Test(
    "an entry finds its song when only the escaping, the case or the Unicode form differs",
    arguments: [
      "Side%20B/Caf%C3%A9%20100%25.mp3", "side b\\CAFÉ 100%.MP3", "Side B/Cafe\u{301} 100%.mp3",
      "  ./Side B/Café 100%.mp3\t",
      "side%20b/cafe%CC%81%20100%25.mp3", "file://@/Side%20B/caf%c3%a9%20100%25.mp3",
      "FILE:@/Side B/Café 100%.mp3",
    ])
  func entries(entry: String) throws {
    try write("Side B/Café 100%.mp3", frames: [])
    try write("z.mp3", frames: [])
    let line = entry.replacing("@", with: box.folder)
    let lists: [String: [UInt8]] = [
      "a.m3u": Array("#EXTINF:1,Caf".utf8) + [0xE9] + "\r\(line)\rz.mp3".utf8,
      "b.M3U8": [0xFF, 0xFE] + "\(line)\r\nz.mp3".utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
      "c.pls": Array("\u{FEFF}[Playlist]\nfile10 = z.mp3\nTitle9=x\nFile9=\(line)\nVersion=2".utf8),
    ]
    for (name, bytes) in lists {
      let paths = try SongList([box.write(name, bytes: bytes)]).paths
      #expect(paths.map(Path.name) == ["Café 100%.mp3", "z.mp3"] && paths.allSatisfy(Path.exists), "\(name)")
    }
  }

  @Test("an entry that could mean two songs is skipped, with both their names")
  func ambiguous() throws {
    for name in ["ab.mp3", "AB.mp3"] { try write(name, frames: []) }
    let list = try SongList([box.write("a.m3u", "Ab.mp3\nab.mp3")])
    #expect(
      list.paths == [box.path("ab.mp3")]
        && list.skipped.map { $0.contains("\"AB.mp3\" or \"ab.mp3\"") } == [true])
  }

  @Test(
    "what is no scene is refused by name, and not as bad JSON",
    arguments: [
      ("a.cue", ".cue list"), ("a.xspf", ".xspf list"), ("a.lrc", "--captions"), ("a.txt", "is not a scene"),
    ])
  func refusals(name: String, words: String) throws {
    try box.write(name, "FILE \"a.wav\" WAVE")
    let outcome = try box.attempt("SDL_VIDEODRIVER=dummy phaseloop \(name) --quit-after 0")
    #expect(outcome.status == 2 && outcome.errors.contains(words), "\(outcome.errors)")
  }

  @Test("a broken download does not spoil an album's order")
  func brokenDownload() throws {
    for (name, track) in ["a": 2, "c": 1] {
      try write("a/\(name).mp3", frames: [("TRCK", [3, UInt8(48 + track)])])
    }
    try box.write("a/b.mp3", "")
    #expect(try songs(in: "a") == ["c.mp3", "a.mp3", "b.mp3"])
  }

  @Test("an entry in an old encoding costs only itself, and is told why")
  func oldEntry() throws {
    try write("a.mp3", frames: [])
    let list = try SongList([box.write("a.m3u", bytes: [0xE9] + Array(".mp3\na.mp3".utf8))])
    #expect(list.count == 1 && list.skipped.map { $0.contains("save the list as UTF-8") } == [true])
  }

  @Test("bare AAC has its tags, and a name with no suffix is a title whole")
  func unusualFiles() throws {
    try box.run("ffmpeg -v error -i .bare -write_id3v2 1 -metadata title=T a.aac; cp .bare 'Mr. Blue'")
    #expect(["a.aac", "Mr. Blue"].map { Companions(of: box.path($0)).playing.title } == ["T", "Mr. Blue"])
  }

  @Test("a cue sheet among an album's files is skipped")
  func cueAmongSongs() throws {
    try write("a.mp3", frames: [])
    let list = try SongList([box.write("a.cue", "FILE"), box.path("a.mp3")])
    #expect(list.count == 1 && list.skipped.count == 1)
  }

  @Test("a folder in which nothing plays is refused, however many files it has")
  func unplayable() throws {
    let outcome = try box.attempt(
      "mkdir a; touch a/{1..30}.mp3; SDL_VIDEODRIVER=dummy phaseloop a --quit-after 0")
    #expect(outcome.status == 2 && outcome.errors.contains("a/1.mp3: the file is empty"))
  }

  @Test("a font that is named draws Chinese characters in its own forms")
  func forms() throws {
    try box.write("a.json", #"{"layers": [{"shape": "text", "text": "直骨", "size": 500}]}"#)
    #expect(
      try box.still("a.json --set 'font=Noto Sans CJK JP'")
        != box.still("a.json --set 'font=Noto Sans CJK SC'"))
  }

  @Test("lyrics come from ID3's frames, with times or with the text of an LRC", arguments: ["SYLT", "USLT"])
  func taggedLyrics(frame: String) throws {
    let timed: [UInt8] = [2, 1, 0] + "We \0".utf8 + [0, 0, 3, 0xE8] + "walk\0".utf8 + [0, 0, 7, 0xD0]
    let end: [UInt8] = Array("\nHome\0".utf8) + [0, 0, 0x0B, 0xB8]
    let plain = Array("\0[00:01]We <00:02>walk\n[00:03]Home".utf8)
    try write("a.mp3", frames: [(frame, Array("\u{3}eng".utf8) + (frame == "SYLT" ? timed + end : plain))])
    let captions = try #require(Companions(of: box.path("a.mp3")).lyrics.captions)
    #expect(
      [0.5, 1.5, 3].map(captions.text) == ["", "We walk", "Home"] && captions.unsung(at: 1.5) == 2..<6)
  }
}

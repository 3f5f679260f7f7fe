import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopPosix
import PhaseloopStorage
import Testing

/// Songs as input: lists, tags, covers, lyrics and fades.
struct MusicInputTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test("a folder plays in track order, with the folders in it, and a link back to it is followed once")
  func folder() throws {
    try box.run(
      "mkdir -p 'a/CD 2' 'a/CD 10' && cd a && touch '10 j.mp3' '2 B.FLAC' '1 c.ogg' .hidden.mp3 cover.jpg all.m3u 'CD 2/x.opus' 'CD 10/y.m4a' && ln -s .. 'CD 2/up'"
    )
    let names = try SongList([box.path("a")]).paths.map { $0.split(separator: "/").last }
    #expect(names == ["1 c.ogg", "2 B.FLAC", "10 j.mp3", "x.opus", "y.m4a"])
  }

  @Test("an album whose names have no numbers plays in the order of its tags")
  func albumByTags() throws {
    try box.run(
      "mkdir a; for song in 10:Ash.flac 2/12:Birch.mp3 1:Cedar.ogg; do ffmpeg -v error -f lavfi -i sine=d=0.2 -metadata track=${song%:*} a/${song#*:}; done"
    )
    #expect(
      try SongList([box.path("a")]).paths == ["a/Cedar.ogg", "a/Birch.mp3", "a/Ash.flac"].map(box.path))
  }

  @Test("a teaser of a song that peaks late ends with the song")
  func latePeak() throws {
    var music = Music()
    _ = music.playSong(bpm: 120, bars: 4)
    try music.write(to: "a.wav", in: box)
    let options = "siri --audio a.wav --duration 15 --fps 1 --at"
    #expect(try box.frames(options + " peak") == box.frames(options + " 17"))
  }

  @Test("a list may be as Windows or a player saved it, and its URLs are skipped")
  func list() throws {
    try box.run("mkdir in; touch 'in/a b.mp3' é.ogg")
    try box.write(
      "a.m3u",
      "\u{FEFF}#EXTM3U\r\n#EXTINF:1,x\r\nin\\a b.mp3\r\n\r\nhttp://radio.invalid/x.mp3\r\nfile://\(box.path("in/a%20b.mp3"))\r\na.m3u\r\né.ogg"
    )
    let list = try SongList([box.path("a.m3u")])
    #expect(list.paths == ["in/a b.mp3", "in/a b.mp3", "é.ogg"].map(box.path) && list.skipped.count == 1)
    #expect(refusal { try SongList([box.write("b.m3u", "#EXTM3U\n")]) }.contains("no music"))
  }

  @Test("tags and covers are read in every format", arguments: ["mp3", "flac", "ogg", "opus", "m4a"])
  func tags(suffix: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i color=0x20c040:s=64x64 -frames 1 art.png")
    let isEmbedded = !["ogg", "opus"].contains(suffix)
    let art = isEmbedded ? "-i art.png -map 0 -map 1 -c:v copy -disposition:v attached_pic" : ""
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=d=1 \(art) -metadata 'title=夜の \"波\" {artist}' -metadata artist=Волна -metadata album=موجة a.\(suffix)"
    )
    if !isEmbedded { try box.run("cp art.png Cover.PNG") }
    #expect(
      Companions(of: box.path("a.\(suffix)")).playing
        == NowPlaying(title: "夜の \"波\" {artist}", artist: "Волна", album: "موجة"))
    for file in ["{cover}", "a.\(suffix)"] {
      try box.write("a.json", #"{"layers": [{"shape": "image", "file": "\#(file)"}]}"#)
      #expect(try box.still("a.json --audio a.\(suffix)")[80, 45][1] > 180)
    }
  }

  @Test(
    "with no tags, the name is the title",
    arguments: [
      ["03 - The Band - A Song", "The Band", "A Song"], ["07_slow_wave", "", "slow wave"],
      ["99 Red Kites", "", "99 Red Kites"],
    ])
  func names(parts: [String]) throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=d=1 '\(parts[0]).wav'")
    #expect(
      Companions(of: box.path(parts[0] + ".wav")).playing == NowPlaying(title: parts[2], artist: parts[1]))
  }

  @Test(
    "a broken or huge cover costs only the cover",
    arguments: [
      "head -c 60 small.png > art.png",
      "/usr/bin/python3 -c 'from PIL import Image; Image.new(\"1\", (15000, 15000)).save(\"art.png\")'",
    ])
  func badCovers(making: String) throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i color=red:s=64x64 -frames 1 small.png; \(making)")
    try box.run("ffmpeg -v error -f lavfi -i sine=d=1 plain.flac")
    // A PICTURE block, put in after the first block of the file.
    let (plain, art) = (try box.bytes("plain.flac"), try box.bytes("art.png"))
    func number(_ value: Int) -> [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } }
    let picture =
      number(3) + number(9) + Array("image/png".utf8) + [0, 64, 64, 24, 0, art.count].flatMap(number) + art
    try box.write(
      "a.flac",
      bytes: Array(plain[..<42]) + [6] + number(picture.count).dropFirst() + picture + Array(plain[42...]))
    try box.write(
      "a.json", #"{"layers": [{"shape": "image", "file": "{cover}"}, {"shape": "siri", "alpha": "cover"}]}"#)
    #expect(try box.still("a.json --audio a.flac").meanLight == 0)
  }

  @Test("a template is filled in once, and what it is filled with stays text")
  func template() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=d=1 -metadata 'title=<b>{artist}</b>' -metadata artist=B a.flac")
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "text", "text": "no", "template": "{title} by {artist}{album} {other}"}]}"#)
    try box.write("b.json", #"{"layers": [{"shape": "text", "text": "<b>{artist}</b> by B {other}"}]}"#)
    #expect(try box.still("a.json --audio a.flac") == box.still("b.json"))
  }

  @Test(
    "a shadow is dark behind light letters, and light behind dark ones",
    arguments: [["white", "silver"], ["black", "#404040"]])
  func shadow(colors: [String]) throws {
    try box.write(
      "a.json",
      #"{"background": "\#(colors[1])", "layers": [{"shape": "text", "text": "Hello", "size": 400, "color": "\#(colors[0])"}]}"#
    )
    let change = try box.still("a.json --set shadow=1").meanLight - box.still("a.json").meanLight
    #expect(colors[0] == "white" ? change < -10 : change > 10)
  }

  @Test("LRC has several times on a line, an offset, times for words, and gaps")
  func lyrics() throws {
    let captions = try Captions(
      path: box.write(
        "a.lrc",
        "[ti:x]\r\n[offset:+500]\r\n[00:02.00][00:10:50]Again <00:02.50>and a<b\r\n[00:04.5]Once\r\n[00:06]\r\n"
      )
    ) { Issue.record("\($0)") }
    #expect(
      [1.4, 1.5, 4, 5.5, 9.9, 10].map(captions.text) == [
        "", "Again and a<b", "Once", "", "", "Again and a<b",
      ])
    var warnings: [String] = []
    let odd = try Captions(path: box.write("b.lrc", "[00:01.00]a\n[00:7x]b")) { warnings.append($0) }
    #expect(odd.cues.map(\.text) == ["a"] && warnings.map { $0.contains("b.lrc:2") } == [true])
  }

  @Test("the lyrics overlay takes the captions' place")
  func lyricsOverlay() throws {
    try box.write("a.lrc", "[00:00.00]Sing along")
    let picture = try box.still(
      "siri --set alpha=0 --set background=black --overlay lyrics --captions a.lrc", width: 640, height: 360)
    #expect(
      picture.ink > 500 && (240..<360).allSatisfy { picture.green(320, $0) == 0 }
        && (20..<50).contains(picture.inkHeight))
  }

  @Test("a song renders as the demo, with a card that comes and goes")
  func card() throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=d=11 -metadata title=Hello a.flac")
    let (carded, plain) = (
      try box.frames("a.flac --fps 0.5 --seed 3"), try box.frames("demo --audio a.flac --fps 0.5 --seed 3")
    )
    #expect(zip(carded, plain).map(==) == [true, false, false, false, false, true])
  }

  @Test("--fade takes picture, captions and sound in and out together")
  func fade() throws {
    try box.run("ffmpeg -v error -f lavfi -i aevalsrc=0.5:d=4:s=48000 a.wav")
    try box.write("a.json", #"{"background": "white", "layers": [{"shape": "siri", "alpha": 0}]}"#)
    try box.write("a.lrc", "[00:00.00]Words")
    let options = "a.json --audio a.wav --captions a.lrc --fps 10 --fade 1,2"
    let frames = try box.frames(options)
    #expect(frames[0].meanLight == 0 && frames[39].meanLight == 0)
    #expect([5, 15, 29].map { (2 * frames[$0].green(0, 0)).rounded() } == [1, 2, 1])
    let sound = try box.run(
      "phaseloop render \(options) --size 16x16 -o a.mov && ffmpeg -v error -i a.mov -ac 1 -f u8 -"
    ).bytes
    #expect(
      zip([0, 24_000, 72_000, 144_000, 191_999], [128, 160, 192, 160, 128]).allSatisfy {
        abs(Int(sound[$0]) - $1) <= 1
      })
    for text in ["3,3", "a", "1,2,3", "-1,1", "1,"] {
      #expect(
        try box.attempt("phaseloop render a.json --audio a.wav --fade \(text) -o b.mov").status == 2,
        "\(text)")
    }
  }

  @Test("one press answers the offer to listen, and the answer is kept", arguments: ["a", "b"])
  func offer(button: String) throws {
    var options = LiveOptions()
    options.asksToListen = true
    let rig = try Rig("demo", options: options)
    rig.press(button)
    rig.run(0.1)
    #expect(rig.requests.first == .sound(.listen(to: button == "a" ? .system : .nothing)))
    #expect(rig.player.show.isOnAutopilot && !rig.player.interface.isOffering)
    #expect(
      try Taste(reading: SettingsFile(path: rig.box.path("settings.json")).read()).source
        == (button == "a" ? .system : .nothing))
  }

  @Test("the jam takes the offer's place, so a first punch answers nothing")
  func jamOverOffer() throws {
    var options = LiveOptions()
    options.asksToListen = true
    let rig = try Rig("demo", options: options)
    rig.tap("j")
    rig.tick()
    rig.press("a")
    #expect(
      rig.player.jammer.isOn && !rig.player.interface.isOffering
        && !rig.requests.contains(.sound(.listen(to: .system))))
  }

  @Test("the menu offers the programs that play, and keeps the one that is chosen")
  func programs() throws {
    let rig = try Rig("bloom")
    func tap(_ keys: String...) {
      for key in keys {
        rig.tap(key)
        rig.run(0.02)
      }
    }
    tap("application", "right", "return", "down", "down", "return")
    #expect(rig.requests == [.sound(.listPrograms)])
    rig.session.player.offer(programs: ["Firefox", "mpv"])
    tap("down", "return")
    #expect(rig.requests.last == .sound(.listen(to: .program("mpv"))))
    let kept = try Taste(reading: SettingsFile(path: rig.box.path("settings.json")).read())
    #expect(kept.source == .program("mpv"))
  }

  @Test("the menu changes the delay and keeps it, and never keeps the microphone")
  func menu() throws {
    var options = LiveOptions()
    options.soundSource = .system
    let rig = try Rig("bloom", options: options)
    let toDelay: [String] = ["application", "left", "return", "down", "down", "down", "down"]
    let toMicrophone: [String] = ["escape", "right", "right", "return", "down", "return"]
    for key in toDelay + ["right", "right"] + toMicrophone {
      rig.tap(key)
      rig.tick(hearing: [])
      rig.tick(hearing: [])
    }
    let kept = try Taste(reading: SettingsFile(path: rig.box.path("settings.json")).read())
    #expect(
      kept.delay == 20 && kept.source == nil
        && rig.requests.suffix(2) == [.sound(.delay(milliseconds: 20)), .sound(.listen(to: .mic))])
  }

  @Test("a folder or a list plays as often as it is named")
  func repeats() throws {
    try box.run(
      "mkdir a; touch a/1.ogg b.ogg; ln -s . a/again; echo b.ogg > b.m3u; printf 'b.m3u\\na\\nb.m3u' > c.m3u")
    let songs = try SongList(["a", "c.m3u", "a"].map(box.path)).paths
    #expect(songs == ["a/1.ogg", "b.ogg", "a/1.ogg", "b.ogg", "a/1.ogg"].map(box.path))
    for depth in 0..<40 { try box.write("\(depth).m3u", String(repeating: "\(depth + 1).m3u\n", count: 2)) }
    try box.write("40.m3u", "b.ogg")
    #expect(try SongList([box.path("0.m3u")]).skipped.first?.contains("a million songs") == true)
  }

  @Test("a song comes before its reprise, pictures are no songs, and a linked list finds its own")
  func folders() throws {
    try box.run(
      #"mkdir a lists; touch 'a/Song (Reprise).ogg' a/Song.ogg; printf '\0\0\1\0\1\0' > a/folder.ico; "#
        + #"printf '\0\0\0\034ftypavif' > a/cover.avif; echo ../a/Song.ogg > lists/l.m3u; ln -s lists/l.m3u link.m3u"#
    )
    #expect(try SongList([box.path("a")]).paths == ["a/Song.ogg", "a/Song (Reprise).ogg"].map(box.path))
    #expect(
      try SongList([box.path("link.m3u")]).paths.map(Path.absolute) == [Path.absolute(box.path("a/Song.ogg"))]
    )
  }

  @Test("a folder that cannot be read is named, even if only one song is left")
  func unreadableFolder() throws {
    try box.run("mkdir -p a/shut; ffmpeg -v error -f lavfi -i sine=d=1 a/1.wav; chmod 000 a/shut")
    // Permissions bind root only once it has given up its right to pass them.
    let plainly = "$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-dac_override,-dac_read_search)"
    let outcome = try box.run("\(plainly) $PHASELOOP direct a; chmod 700 a/shut")
    #expect(outcome.errors.contains("a/shut: cannot be read: Permission denied"))
  }

  @Test("a folder's name has no suffix")
  func dottedFolders() throws {
    let songs = ["a/The.Big.Day/1.ogg", "a/The.Dark.Side/1.ogg", "a/The.End/1.ogg"]
    for song in songs { try box.write(song, "") }
    #expect(try SongList([box.path("a")]).paths == songs.map(box.path))
  }
}

import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopFrames
import PhaseloopLive
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSound
import PhaseloopStorage
import PhaseloopWindow
import Testing

/// The window and an export share their tick and their frame.
struct OneFrameTests {
  /// A sound file, heard exactly on time.
  private final class PunctualSong: AudioSource {
    let playing: NowPlaying?
    private(set) var place: SongPlace?
    private let file: SoundFile
    private var ticks: Int = 0

    init(path: String, playing: NowPlaying) throws {
      (file, self.playing) = (try SoundFile(path: path), playing)
    }

    /// A tick hears the block that starts at its time, so the first has the one before it too.
    func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]] {
      ticks += 1
      place = SongPlace(time: Tick.seconds(in: ticks), in: nil)
      return (0..<(ticks == 1 ? 2 : 1)).compactMap { _ in try? file.read() }
    }
  }

  private static let size: PixelSize = PixelSize(width: 320, height: 180)

  private let box: Sandbox
  private let artwork: Artwork = Artwork()
  private let pool: WorkerPool = WorkerPool(threadCount: 1)
  private let playing: NowPlaying

  init() throws {
    box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i color=magenta:s=64x64 -frames:v 1 cover.png")
    playing = NowPlaying(title: "Night Bus", artist: "Mara V", cover: box.path("cover.png"))
  }

  private func windowCompositor(size: PixelSize = size) -> Compositor {
    let compositor = Compositor(for: .window, artwork: artwork, pool: pool)
    compositor.painter = Rasterizer(size: size, format: .rgba, pool: pool)
    return compositor
  }

  @Test("a take with a song, a card and captions gives the same draw lists in the window and in an export")
  func takeWithSong() throws {
    let rig = try Rig("bloom", in: box)
    try rig.record()
    rig.push("leftx", for: 1)
    rig.tap("pagedown")
    rig.run(1)
    rig.tap("q")
    rig.run(1.5)
    let take = try rig.take()
    try box.run("sox -n -r 48000 -c 2 song.wav synth 0.1 sine 70 fade 0 0.1 0.08 pad 0.3 repeat 9")
    let (song, card) = (box.path("song.wav"), try #require(try Library().card(for: take)))
    let captions = Captions([Captions.Cue(times: 1..<2.5, text: "Every window is a stranger")])

    var input = PlaybackInput(take)
    input.openSound = { try SoundFile(path: song, from: $0) }
    input.album.tracks[0].playing = playing
    var job = RenderJob(input, size: Self.size)
    (job.card, job.captions, job.frameCount) = (card, captions, 200)
    let export = try FrameSequence(job, artwork: artwork, pool: pool)

    var options = LiveOptions()
    options.soundSource = SoundChoice(song)
    let performance = Performance(
      session: LiveSession(
        take, options: options, library: Library(), settings: SettingsFile(path: box.path("s"))),
      audio: AudioInput(
        try PunctualSong(path: song, playing: playing),
        opener: Song.Opener(artwork: artwork, looksAhead: false)),
      announcesFiles: true)
    let window = windowCompositor()
    (window.card, window.captions) = (card, captions)

    var words: Set<String> = []
    for frame in 0..<job.frameCount {
      let position = Double(2 * frame)
      performance.poll(at: position)
      window.compose(at: position, trailReach: 0) { performance.advance(to: $0, towards: position) }
      let exported = try export.drawList(ofFrame: frame)
      try #require(window.list == exported, "frame \(frame)")
      words.formUnion(exported.images.compactMap(\.lettering?.text))
    }
    #expect(words == ["Night Bus", "Mara V", "Every window is a stranger"])
    #expect(performance.session.player.mixer.changeCount == 1)
  }

  private func snapshot(of text: String) throws -> Snapshot {
    var snapshot = Snapshot(SceneMixer(Stage(try scene(text))))
    snapshot.playing = playing
    return snapshot
  }

  @Test("the window's first smoke comes from the song's cover too")
  func firstSmoke() throws {
    let snapshot = try snapshot(
      of:
        #"{"flow": {"x": "0.5"}, "layers": [{"shape": "image", "file": "{cover}", "scale": 0.2, "lit": true}]}"#
    )
    let window = windowCompositor()
    try waitUntil("the smoke is made") {
      window.compose(at: 0, trailReach: 0) { _ in snapshot }
      return window.painter?.smoke.isEmpty == false
    }
    window.compose(at: 60, trailReach: 0) { _ in snapshot }
    // The cover ends at x = 178, and the wind takes its smoke 45 pixels a second to the right.
    let downwind = Picture(window.frame(at: 60).pixels, size: Self.size)[200, 90]
    #expect(downwind[0] > 30 && downwind[1] < 5)
  }

  @Test(
    "a saved picture has the window's full size and the card, however few pixels are drawn",
    arguments: [1, 2])
  func screenshot(shrunkBy divisor: Int) throws {
    var snapshot = try snapshot(of: #"{"layers": [{"shape": "siri", "alpha": 0}]}"#)
    snapshot.cardAge = 3
    let window = windowCompositor(size: PixelSize(width: 320 / divisor, height: 180 / divisor))
    window.card = try Library().card(for: try Library().open("siri"))
    window.compose(at: 0, trailReach: 0) { _ in snapshot }
    try box.write(
      "a.png", bytes: try Screenshot(of: snapshot, at: 0, in: window, size: Self.size, artwork: artwork).png()
    )
    let pictures = try box.decode("a.png", width: 320, height: 180)
    #expect(pictures.map(\.bytes.count) == [4 * Self.size.area])
    // The middle of the card's cover lies 0.16 of the height from the left and from the bottom.
    #expect(pictures[0][29, 151][0] > 250 && pictures[0][29, 151][1] < 5)
  }
}

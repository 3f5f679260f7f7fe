import PhaseloopBase
import PhaseloopEngine

/// Keeps the window's scenes and its card up with what is playing.
struct SongDisplay {
  /// For tracing scenes with.
  let sleeve: Sleeve
  /// Whether a file's songs get the card. Dropped music and the desktop's player always do.
  var announcesFiles: Bool = false
  private var card: TitleCard?
  /// When the song began, in ticks.
  private var start: Double = -.infinity
  private var last: NowPlaying?

  init(artwork: any ArtworkSource, card scene: Scene?) {
    sleeve = Sleeve(artwork)
    card = scene.map { [sleeve] in TitleCard($0, artwork: sleeve) }
    // Its fonts are read now, so that the first song does not hold up the picture.
    var list = DrawList(size: PixelSize(width: 640, height: 360))
    sleeve.playing = NowPlaying(title: "A", artist: "A")
    card?.draw(age: 2, over: &list)
    sleeve.playing = NowPlaying()
  }

  /// Returns whether one song has given way to another.
  mutating func follow(_ audio: AudioInput, at position: Double) -> Bool {
    // Between two songs of a list, the last one's colours stay.
    let playing = audio.source?.playing ?? (audio.music == nil ? nil : last)
    sleeve.playing = playing ?? NowPlaying()
    guard let playing else { return false }
    defer { last = playing }
    // A player may name the cover a moment after the song.
    guard playing.title != last?.title || playing.artist != last?.artist else { return false }
    start = announcesFiles || audio.isDropped || audio.music == nil ? position : -.infinity
    return last != nil
  }

  mutating func drawCard(at position: Double, over list: inout DrawList) {
    guard !sleeve.playing.title.isEmpty else { return }
    card?.draw(age: (position - start) / Double(Tick.rate), over: &list)
  }
}

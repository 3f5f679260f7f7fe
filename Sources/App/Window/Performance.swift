import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopPosix
import PhaseloopSound

/// The live show with its sound. It ticks as the window's time passes, and knows nothing of the window itself.
package final class Performance {
  package let session: LiveSession
  private var audio: AudioInput
  private var desktop: DesktopControls = DesktopControls()
  private var takeSpeaker: Speaker = Speaker()
  private var programs: BackgroundWork<[String]>?
  /// Whether a file's songs get the card. Dropped music and the desktop's player always do.
  private let announcesFiles: Bool
  private var playing: NowPlaying?
  private var lastSong: NowPlaying?
  /// When the card began to come in, in ticks.
  private var cardStart: Double = -.infinity

  package init(session: LiveSession, audio: AudioInput, announcesFiles: Bool) {
    self.session = session
    self.audio = audio
    self.announcesFiles = announcesFiles
  }

  /// Begins the frame at `position`: takes up the files and the music that have become ready.
  package func poll(at position: Double) {
    session.pollFiles()
    do {
      if try audio.takeUpDropped() {
        takeSpeaker = Speaker()
        session.player.beginDroppedMusic()
      }
    } catch {
      session.player.announce("\(error)")
    }
    session.player.noteMusic(hasSeveralSongs: audio.music?.hasSeveralSongs)
    if let names = programs?.answer {
      programs = nil
      session.player.offer(programs: names)
    }

    for request in desktop.exchange(audio.music, controls: session.player.interface.music) {
      session.player.follow(request)
    }

    // Between two songs of a list, the last one's colours stay.
    playing = audio.source?.playing ?? (audio.music == nil ? nil : lastSong)
    guard let playing else { return }
    defer { lastSong = playing }
    // A player may name the cover a moment after the song.
    guard playing.title != lastSong?.title || playing.artist != lastSong?.artist else { return }
    cardStart = announcesFiles || audio.isDropped || audio.music == nil ? position : -.infinity
    if lastSong != nil { session.player.beginSong() }
  }

  /// Runs the ticks up to `position`, on the way to the `frame` that is being drawn.
  @discardableResult package func advance(to position: Double, towards frame: Double) -> Snapshot {
    let moment = Moment(position: position)
    while session.player.ticks < moment.tick {
      let toFollow = Moment(position: frame).tick - session.player.ticks - 1
      let blocks = audio.nextBlocks(ticksToFollow: toFollow) { session.player.announce($0) }
      session.tick(hearing: blocks, at: audio.source?.place, isLive: audio.source is CaptureSource)
    }
    var snapshot = Snapshot(session.player.mixer, at: moment.fraction)
    snapshot.playing = playing ?? NowPlaying()
    snapshot.songTime = audio.timeInFile
    snapshot.lyrics = audio.music?.lyrics
    snapshot.wantsLyrics = session.player.interface.taste.showsLyrics
    for warning in (snapshot.showsLyrics ? audio.music?.takeLyricsWarnings() : nil) ?? [] {
      session.player.announce(warning)
    }
    snapshot.cardAge = (position - cardStart) / Double(Tick.rate)
    return snapshot
  }

  func serve(_ request: SoundRequest) {
    switch request {
    case .play(let paths): audio.dropped += paths
    case .listen(let choice): audio.listen(to: choice)
    case .listPrograms: programs = BackgroundWork { ServerConnection.sources()?.programs ?? [] }
    case .music(let request): audio.music?.follow(request)
    case .delay(let milliseconds): audio.delay = Tick.count(in: Double(milliseconds) / 1000)
    case .speak(let block): takeSpeaker.playSteadily(block)
    }
  }
}

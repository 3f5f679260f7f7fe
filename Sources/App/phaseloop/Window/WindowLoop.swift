import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopLive
import PhaseloopMIDI
import PhaseloopOSC
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopX11

/// The window's frames. Each polls, runs the ticks that are due, and draws, in that order.
final class WindowLoop {
  private(set) var statistics: FrameStatistics = FrameStatistics()
  let loopVideos: LoopVideos = LoopVideos()
  var midi: MIDIInput?
  var osc: OSCListener?
  var captions: Captions?
  /// For a wallpaper.
  var desktop: CoverWatch?
  /// Nil when the resolution must stay as it is.
  var governor: ResolutionGovernor?
  private let window: Window
  private let session: LiveSession
  private let artwork: Artwork
  private let promptArtwork: PromptArtwork
  private let screen: Screen
  private let thumbnails: Thumbnails
  private var tracer: MixTracer
  private var song: SongDisplay
  private var smokeOpening: SmokeOpening
  private var audio: AudioInput
  private var takeSpeaker: Speaker?
  private var pads: Gamepads?
  private var clock: FrameClock
  private var windowSize: PixelSize
  /// Of the last half second or so.
  private var lateShare: Double = 0
  private var showsCursor: Bool = false
  private var wantsToQuit: Bool = false

  init(
    screen: Screen, session: LiveSession, audio: AudioInput, artwork: Artwork,
    pool: WorkerPool,
    fpsCap: Double?, card: Scene?, isMusicInput: Bool
  ) {
    window = screen.outlet.window
    self.session = session
    self.audio = audio
    self.artwork = artwork
    self.screen = screen
    promptArtwork = PromptArtwork(artwork)
    song = SongDisplay(artwork: promptArtwork, card: card)
    song.announcesFiles = isMusicInput
    tracer = MixTracer(artwork: song.sleeve, isTransparent: window.kind.isTransparent, workers: pool)
    windowSize = window.pixelSize
    smokeOpening = SmokeOpening(artwork: artwork)
    thumbnails = Thumbnails(library: session.library, artwork: artwork)
    clock = FrameClock(now: Host.now, refreshRate: window.refreshRate, cap: fpsCap)
  }

  func run(quitAfter limit: Seconds?) throws {
    let start = Host.now
    statistics.start = start
    // Finding pads can take a tenth of a second, so the first frame does not wait for it. Ticks do,
    // since they start the sound on another thread, and SDL can only start one thing at a time.
    session.player.handle(.windowChanged(size: screen.size))
    session.player.handle(.keyboardChanged(Keyboard.labels))
    session.waitForPictures()
    try frame(began: start)
    do { if !window.kind.isWallpaper { pads = try Gamepads(mappingFiles: padMappingFiles) } } catch {
      report("warning: \(error)")
    }
    while !wantsToQuit, !Interrupt.isPending, Host.now - start < limit ?? .infinity {
      let due = max(clock.deadline, Host.now)
      Host.sleep(seconds: due - Host.now)
      let now = Host.now
      clock.advance(to: now)
      let waited = try frame(began: now)
      try govern(elapsed: Host.now - min(due, now), waited: waited)
    }
  }

  /// Waits for what is still being saved, and tells of it. It needs no display.
  func finishSaving() {
    statistics.end = Host.now
    session.waitForWrites()
    while let request = session.nextRequest() {
      switch request {
      case .report, .renderLoop: do { try serve(request) } catch { report("\(error)") }
      default: break
      }
    }
  }

  private func govern(elapsed: Seconds, waited: Seconds) throws {
    let budget = 1 / clock.rate
    // A GPU that cannot keep up shows only as a long wait for the display. A far longer one is a window that is covered.
    let drawingWait = screen.isOnGPU && elapsed > 1.5 * budget && waited < 0.5 ? waited : 0
    lateShare +=
      ((drawingWait > 0 || elapsed - waited > 1.2 * budget ? 1 : 0) - lateShare) * min(0.3, 2 * elapsed)
    if screen.isOnGPU, lateShare > 0.6, try screen.raceRenderers() {
      governor = governor.map { _ in ResolutionGovernor() }
    }
    governor?.fit(to: window.pixelSize, rate: clock.fullRate)
    governor?.note(
      work: elapsed - waited + drawingWait, drawing: screen.drawingTime + drawingWait, budget: budget)
    clock.divisor = governor?.divisor ?? 1
    guard let scale = governor?.scale, scale != screen.scale else { return }
    screen.scale = scale
    session.player.handle(.windowChanged(size: screen.size))
  }

  /// Returns how long it waited for the display.
  @discardableResult private func frame(began: Seconds) throws -> Seconds {
    InputEvent.poll(window, pads: pads, handle)
    midi?.poll(handle) { session.player.announce($0) }
    osc?.poll(handle)
    session.pollFiles()
    attempt {
      guard try audio.takeUpDropped() else { return }
      takeSpeaker = nil
      session.player.beginDroppedMusic()
    }
    session.player.noteMusic(hasSeveralSongs: audio.music?.hasSeveralSongs)
    if song.follow(audio, at: clock.position) { session.player.beginSong() }
    song.sleeve.caption = audio.timeInFile.flatMap { captions?.text(at: $0) } ?? ""
    if let news = loopVideos.poll() { session.player.announce(news) }
    session.player.loopProgress = loopVideos.progress

    guard screen.outlet.stream?.hasReaders == true || !window.isHidden && desktop?.isCovered != true else {
      tick(to: clock.position)
      serveRequests()
      return 0
    }
    if let news = screen.news.take() { session.player.announce(news) }
    let renderer = try screen.fittedRenderer()
    for number in renderer.clock.stampsDue(before: clock.position, trailReach: screen.trails) {
      let stamp = renderer.clock.grid.position(of: number)
      tick(to: stamp)
      trace(at: stamp, into: &renderer.list)
      smokeOpening.update(renderer, showing: session.player.mixer, at: stamp)
      renderer.stamp(at: stamp)
    }
    tick(to: clock.position)
    trace(at: clock.position, into: &renderer.list)
    if smokeOpening.isUnderWay { screen.needsRedraw = true }
    smokeOpening.update(renderer, showing: session.player.mixer, at: clock.position)
    song.drawCard(at: clock.position, over: &renderer.list)
    if let time = audio.timeInFile { captions?.draw(at: time, over: &renderer.list, artwork: artwork) }
    serveRequests()
    screen.addDisplay {
      session.player.drawDisplay(
        over: &$0, recorded: session.recorder.recorded, artwork: artwork, thumbnails: thumbnails)
    }
    thumbnails.endFrame(at: clock.position)
    promptArtwork.endFrame()
    guard try screen.draw(at: clock.position, refreshRate: clock.rate) else { return 0 }

    if renderer.isThinned { session.noteThinning() }
    let drawn = Host.now
    screen.present()
    // With vsync, presenting is mostly waiting: it is not work, and it has paced the frame already.
    statistics.add(
      frame: (screen.waitsForDisplay ? drawn : Host.now) - began, size: window.pixelSize,
      isOnGPU: screen.isOnGPU)
    if screen.waitsForDisplay, Host.now - drawn > 0.002 { clock.skipWait(at: Host.now) }
    return screen.waitsForDisplay ? Host.now - drawn : 0
  }

  private func handle(_ event: InputEvent) {
    if case .windowChanged = event {
      screen.needsRedraw = true
      windowSize = window.pixelSize
      clock.refreshRate = window.refreshRate
      window.updateDesktop(wantsCursor: showsCursor)
    }
    // The player knows only the pixels that are drawn.
    switch event {
    case .windowChanged: session.player.handle(.windowChanged(size: screen.size))
    case .mouseMoved(let pixel): session.player.handle(.mouseMoved(screen.place(of: pixel)))
    case .mouseButton(let pixel, let isDown):
      session.player.handle(.mouseButton(screen.place(of: pixel), isDown: isDown))
    default: session.player.handle(event)
    }
  }

  private func tick(to position: Double) {
    while session.player.ticks < Moment(position: position).tick {
      let toFollow = Moment(position: clock.position).tick - session.player.ticks - 1
      let blocks = audio.nextBlocks(ticksToFollow: toFollow) { session.player.announce($0) }
      session.tick(hearing: blocks, at: audio.music?.place)
    }
  }

  private func trace(at position: Double, into list: inout DrawList) {
    tracer.trace(session.player.mixer, at: Moment(position: position).fraction, into: &list)
  }

  // MARK: What only the window can do

  private func serveRequests() {
    while let request = session.nextRequest() { attempt { try serve(request) } }
    window.isDraggable = !session.player.wantsCursor && !session.player.jammer.isOn
    if showsCursor != session.player.wantsCursor {
      showsCursor.toggle()
      window.updateDesktop(wantsCursor: showsCursor)
    }
  }

  /// Nothing that goes wrong during play stops it.
  private func attempt(_ work: () throws -> Void) {
    do { try work() } catch { session.player.announce("\(error)") }
  }

  private func snapshot() throws -> Snapshot {
    guard let smoke = screen.copySmoke() else {
      return try screen.capture(at: clock.position)
    }
    let fraction = Moment(position: clock.position).fraction
    return .redrawn(size: windowSize, smoke: smoke) {
      [
        artwork, captions, mixer = session.player.mixer, time = audio.timeInFile,
        playing = song.sleeve.playing, caption = song.sleeve.caption
      ] in
      let sleeve = Sleeve(artwork, playing: playing)
      sleeve.caption = caption
      var tracer = MixTracer(artwork: sleeve)
      tracer.trace(mixer, at: fraction, into: &$0)
      if let time { captions?.draw(at: time, over: &$0, artwork: artwork) }
    }
  }

  private func serve(_ request: WindowRequest) throws {
    switch request {
    case .quit: wantsToQuit = true
    case .report(let message): report(message)
    case .toggleFullscreen:
      try window.setFullscreen(!window.isFullscreen)
      window.updateDesktop(wantsCursor: showsCursor)
    case .savePicture: session.save(on: .pictures) { [picture = try snapshot()] in try picture.png() }
    case .rumble(let rumble): pads?.rumble(low: rumble.low, high: rumble.high, seconds: rumble.seconds)
    case .playSound(let path): audio.open(dropped: path)
    case .listen(let choice): audio.listen(to: choice == .nothing ? nil : choice.rawValue)
    case .music(let request): audio.music?.follow(request)
    case .delay(let milliseconds): audio.delay = Tick.count(in: Double(milliseconds) / 1000)
    case .speak(let block):
      if takeSpeaker == nil { takeSpeaker = Speaker() }
      takeSpeaker?.playSteadily(block)
    case .renderLoop(let take, let video):
      try loopVideos.start(
        take: take, video: video, windowSize: windowSize,
        overlays: session.player.show.overlays.entries.map(\.name))
    }
  }
}

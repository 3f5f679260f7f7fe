import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopLive
import PhaseloopMIDI
import PhaseloopOSC
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopStorage

/// The window's frames. Each polls, runs the ticks that are due, and draws, in that order.
package final class WindowLoop {
  /// Where SDL's community list of pad mappings is looked for.
  package static var padMappingFiles: [String] {
    [UserFolder.standard.root, UserFolder.settings, "."].map { $0 + "/gamecontrollerdb.txt" }
  }

  package let loopVideos: LoopVideos = LoopVideos()
  private let screen: Screen
  private let performance: Performance
  private let compositor: Compositor
  private let artwork: NonblockingArtwork
  private let thumbnails: Thumbnails
  private let midi: MIDIInput?
  private let osc: OSCListener?
  private var pads: Gamepads?
  private var pacer: Pacer
  private var statistics: FrameStatistics = FrameStatistics()
  private var wantsToQuit: Bool = false

  package init(
    screen: Screen, performance: Performance, midi: MIDIInput?, osc: OSCListener?, pacer: Pacer,
    card: TitleCard?, captions: Captions?, artwork: Artwork
  ) {
    (self.screen, self.performance, self.pacer) = (screen, performance, pacer)
    (self.midi, self.osc) = (midi, osc)
    self.artwork = NonblockingArtwork(artwork)
    thumbnails = Thumbnails(
      library: performance.session.library, artwork: artwork, allowsFlashes: screen.allowsFlashes)
    compositor = Compositor(
      for: .window, artwork: artwork, promptly: self.artwork, isTransparent: screen.window.kind.isTransparent,
      pool: screen.pool)
    (compositor.card, compositor.captions) = (card, captions)
    card?.loadFonts(from: artwork)
  }

  /// What `--stats` writes.
  package var summary: JSON { statistics.json(ticks: session.player.ticks, pacer: pacer) }

  private var session: LiveSession { performance.session }
  private var position: Double { pacer.clock.position }

  package func run(quitAfter limit: Seconds?) throws {
    let start = Host.now
    statistics.start = start
    // Finding pads can take a tenth of a second, so the first frame does not wait for it. Ticks do,
    // since they start the sound on another thread, and SDL can only start one thing at a time.
    session.player.handle(.windowChanged(size: screen.size))
    session.player.handle(.keyboardChanged(Keyboard.labels))
    session.waitForPictures()
    try frame(began: start)
    if !screen.window.kind.isWallpaper {
      do { pads = try Gamepads(mappingFiles: Self.padMappingFiles) } catch { warn("\(error)") }
    }
    while !wantsToQuit, !Interrupt.isPending, Host.now - start < limit ?? .infinity {
      let due = max(pacer.clock.deadline, Host.now)
      Host.sleep(seconds: due - Host.now)
      let now = Host.now
      pacer.clock.advance(to: now)
      let waited = try frame(began: now)
      try pace(elapsed: Host.now - min(due, now), waited: waited)
    }
  }

  /// Waits for what is still being saved, and tells of it. It needs no display.
  package func finishSaving() {
    statistics.end = Host.now
    session.waitForWrites()
    while let request = session.nextRequest() {
      switch request {
      case .report, .renderLoop: try? serve(request)
      default: break
      }
    }
  }

  /// Returns how long it waited for the display.
  @discardableResult private func frame(began: Seconds) throws -> Seconds {
    InputEvent.poll(screen.window, pads: pads, handle)
    midi?.poll(handle) { session.player.announce($0) }
    osc?.poll(handle)
    performance.poll(at: position)
    if let news = loopVideos.poll() { session.player.show(notice: news) }
    if let news = screen.news.take() { session.player.announce(news) }
    session.player.loopProgress = loopVideos.progress
    guard screen.isWatched else {
      performance.advance(to: position, towards: position)
      serveRequests()
      return 0
    }

    try screen.fit(compositor)
    compositor.compose(at: position, trailReach: Seconds(compositor.previous.light.trails)) {
      performance.advance(to: $0, towards: position)
    }
    serveRequests()
    screen.addDisplay(to: compositor) {
      session.player.drawDisplay(
        over: &$0, recorded: session.recorder.recorded, artwork: artwork, thumbnails: thumbnails)
    }
    thumbnails.endFrame(at: position)
    artwork.endFrame()
    guard try screen.draw(compositor, at: position, refreshRate: pacer.clock.rate) else { return 0 }

    if compositor.isThinned { session.noteThinning() }
    let presenting = Host.timing(screen.present)
    // With vsync, presenting is mostly waiting: it is not work, and it has paced the frame already.
    let waited = screen.waitsForDisplay ? presenting : 0
    statistics.add(frame: Host.now - waited - began, size: screen.window.pixelSize, isOnGPU: screen.isOnGPU)
    if waited > 0.002 { pacer.clock.skipWait(at: Host.now) }
    return waited
  }

  private func pace(elapsed: Seconds, waited: Seconds) throws {
    pacer.fit(to: screen.window.pixelSize, rate: pacer.clock.fullRate)
    pacer.note(elapsed: elapsed, waited: waited, drawing: screen.drawingTime, isOnGPU: screen.isOnGPU)
    if pacer.takeDoubtOfGPU(), try screen.raceRenderers(for: compositor) { pacer.startAfresh() }
    guard pacer.scale != screen.scale else { return }
    screen.scale = pacer.scale
    session.player.handle(.windowChanged(size: screen.size))
  }

  private func handle(_ event: InputEvent) {
    // The player knows only the pixels that are drawn.
    switch event {
    case .windowChanged:
      screen.noteChange()
      pacer.clock.refreshRate = screen.window.refreshRate
      session.player.handle(.windowChanged(size: screen.size))
    case .mouseMoved(let pixel): session.player.handle(.mouseMoved(screen.place(of: pixel)))
    case .mouseButton(let pixel, let isDown):
      session.player.handle(.mouseButton(screen.place(of: pixel), isDown: isDown))
    default: session.player.handle(event)
    }
  }

  // MARK: What only the window can do

  /// Nothing that goes wrong here stops the show.
  private func serveRequests() {
    while let request = session.nextRequest() {
      do { try serve(request) } catch { session.player.announce("\(error)") }
    }
    screen.window.isDraggable = !session.player.wantsCursor && !session.player.jammer.isOn
    screen.window.wantsCursor = session.player.wantsCursor
  }

  private func serve(_ request: WindowRequest) throws {
    switch request {
    case .quit: wantsToQuit = true
    case .report(let message): report(message)
    case .toggleFullscreen: try screen.window.setFullscreen(!screen.window.isFullscreen)
    case .savePicture:
      let picture = Screenshot(
        of: performance.advance(to: position, towards: position), at: position, in: compositor,
        size: screen.fullSize, artwork: artwork.source)
      session.save(on: .pictures, picture.png)
    case .like:
      let shown = performance.advance(to: position, towards: position)
      session.like { [artwork = artwork.source] in try shown.storeLook(in: $0, title: $1, artwork: artwork) }
    case .rumble(let rumble):
      pads?.rumble(rumble.pad, low: rumble.low, high: rumble.high, seconds: rumble.seconds)
    case .sound(let request): performance.serve(request)
    case .renderLoop(let take, let video):
      thumbnails.playOnce(take)
      let flags = session.overlayFlags + (screen.allowsFlashes ? ["--allow-flashes"] : [])
      loopVideos.add(take: take, video: video, windowSize: screen.windowSize, flags: flags)
    }
  }
}

import PhaseloopArtwork
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopDesktop
import PhaseloopEngine
import PhaseloopLive
import PhaseloopMIDI
import PhaseloopOSC
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopSound
import PhaseloopStorage
import PhaseloopWindow

/// Opens the window. Everything that can be refused is checked before it appears.
func play(_ invocation: Invocation, plot: String? = nil) throws {
  Host.returnFreedMemory()
  var invocation = invocation
  // In `phaseloop --midi bloom`, the word is the scene.
  if invocation.operands.isEmpty, let word = invocation.text(.midi),
    let origin = try? Origin(word, saved: .standard), (try? origin.text()) != nil
  {
    invocation.makeOperand(of: .midi)
  }
  let artwork = Artwork()
  var library = try invocation.library(checkingWith: artwork, plot: plot)
  let favourites = Favourites(in: library.userFolder).read()
  // Guests see none of the owner's files.
  library.favourites = favourites.names.filter { !invocation.has(.kiosk) || !$0.contains("/") }
  library.seed = try invocation.seed() ?? .random(in: 0...1 << 32)
  let pool = try invocation.workerPool()
  let windowPlan = try WindowPlan(invocation)
  let isForced = invocation.has(.force)

  let quitAfter: Seconds? = try invocation.number(.quitAfter, in: 0...1e12)
  let plan = try SoundPlan(invocation, library: library)
  let isDemo = plan.isMusicInput || invocation.has(.demo)
  var timeline = try library.openOperand(
    plan.scene, or: isDemo ? BuiltIn.demoName : invocation.has(.wallpaper) ? BuiltIn.calmName : "siri")
  if invocation.has(.demo), timeline.length == nil {
    timeline = timeline.followed(by: try library.openDemo())
  }
  timeline.bpm = try invocation.bpm()
  if !timeline.isDirected, let flag = invocation.wishFlag {
    warn("--\(flag.name) is for a director, so it waits until the demo is started")
  }
  var options = LiveOptions()
  if let warning = SettingsFile.standard.setAsideIfBlank() { warn(warning) }
  let settings = try SettingsFile.standard.read()
  if let root = settings {
    options.bindings = try Bindings(reading: root, keyNames: Keyboard.names)
  }
  let remembered = try Taste(reading: settings, under: library.wishes)
  options.taste = remembered
  options.musicFolder = Path.musicFolder
  options.hasGuests = invocation.has(.kiosk)
  options.hasMIDI = invocation.has(.midi)
  options.hasOverlay = invocation.has(.overlay)
  options.speaksUp = !invocation.has(.noHUD) && !invocation.has(.wallpaper)
  options.startsInJam = invocation.has(.jam)
  let isDeafDemo =
    plan.source == nil && !invocation.has(.audio)
    && (isDemo || plan.scene?.matches(BuiltIn.demoName) == true)
  let earlierSource = isDeafDemo && remembered.source != .nothing ? remembered.source : nil
  options.soundSource = earlierSource ?? plan.source.map(SoundChoice.init)
  options.asksToListen = isDeafDemo && remembered.source == nil && !options.hasGuests && options.speaksUp
  options.taste.delay = try invocation.integer(.delay, in: Taste.delays) ?? remembered.delay
  options.dropStartsDemo = invocation.operands.isEmpty
  if let warning = favourites.warning { warn(warning) }
  options.favourites = favourites.names
  options.gain = try invocation.gain()
  options.seed = .random(in: 0...(.max))
  try checkFilesDiffer(invocation)
  let saveFile: SaveFile? = try invocation.text(.save).map {
    try SaveFile(path: $0, playing: timeline, isForced: isForced)
  }
  if let path = invocation.text(.stats) { try checkStatistics(path: path, isForced: isForced) }
  if let path = invocation.text(.record) {
    try PendingFile.check(target: path, overwrite: isForced)
  }
  let opener = Song.Opener(artwork: artwork, looksAhead: !invocation.has(.noLookahead))
  let sound: (any AudioSource)? =
    try plan.songs.map { FileSource(try Jukebox($0, opener: opener)) }
    ?? options.soundSource.flatMap { CaptureSource(source: $0, artwork: artwork) }
  var audio = AudioInput(sound, opener: opener)
  audio.delay = Tick.count(in: Double(options.taste.delay) / 1000)

  let captions = try invocation.captions()
  guard captions == nil || plan.songs?.count == 1 else {
    throw Problem.badInput(
      "--captions: the window needs exactly one sound file to time them by, as in --audio FILE")
  }
  let osc = try invocation.text(.osc).map { (place: String) in
    try reporting(at: "--osc") { try OSCListener(on: place) }
  }

  let session = LiveSession(
    timeline, options: options, library: library, settings: .standard, artwork: artwork)
  let screen = try windowPlan.open(pool: pool)
  defer { screen.closeStream() }
  if let path = invocation.text(.record) {
    try session.recorder.start(path: path, from: session.player.mixer, overwrite: isForced)
  }
  let loop = WindowLoop(
    screen: screen,
    performance: Performance(
      session: session, audio: audio, announcesFiles: plan.isMusicInput || timeline.showsCard),
    midi: options.hasMIDI ? try MIDIInput(name: invocation.text(.midi)) : nil, osc: osc,
    pacer: Pacer(
      clock: FrameClock(
        now: Host.now, refreshRate: screen.window.refreshRate, cap: windowPlan.rate?.perSecond),
      keepsQuality: invocation.has(.fullResolution) || invocation.has(.stream)),
    card: options.speaksUp ? try library.card(for: timeline) : nil, captions: captions, artwork: artwork)
  if let earlierSource {
    session.player.announce(
      "listening to \(earlierSource.program ?? "the speakers"), as you chose; Music on the home screen changes that"
    )
  }
  if options.taste.delay != remembered.delay {
    do {
      let key = Taste.Key.delay
      try SettingsFile.standard.set(key.rawValue, to: options.taste.json(of: key), in: key.section)
    } catch {
      warn("\(error)")
    }
  }
  let keepWork: [() throws -> Void] = [
    {
      defer { loop.finishSaving() }
      try session.recorder.stop()
    },
    { if let warning = try saveFile?.write(from: session) { warn(warning) } },
    { try write(loop.summary, to: invocation.text(.stats), isForced: isForced) },
  ]
  func run() throws {
    // When its display goes away, X11 ends the program from within whichever call finds that out.
    try Host.guardingExit {
      try loop.run(quitAfter: quitAfter)
    } rescue: {
      report("the display has gone")
      do { try attemptAll(keepWork) } catch { report("\(error)") }
    }
  }
  try attemptAll([run] + keepWork + [{ try loop.loopVideos.finish(whileWaiting: screen.window.hide) }])
}

/// Whatever fails, the rest of what the user made is still written. Throws the last failure, and tells of the others.
private func attemptAll(_ steps: [() throws -> Void]) throws {
  let failures = steps.compactMap { (step: () throws -> Void) -> (any Error)? in
    if case .failure(let error) = Result(catching: step) { error } else { nil }
  }
  for error in failures.dropLast() { report("\(error)") }
  if let error = failures.last { throw error }
}

/// Only `--save` may write to the file that is played.
private func checkFilesDiffer(_ invocation: Invocation) throws {
  let input: String? = invocation.operands.first.flatMap { Path.exists($0) ? $0 : nil }
  let sound: String? = invocation.text(.audio).flatMap { Path.exists($0) ? $0 : nil }
  var earlier: [String?] = [sound, invocation.text(.captions)] + invocation.all(.overlay).filter(Path.exists)
  for flag: Flag in [.save, .record, .stats] {
    guard let path = invocation.text(flag) else { continue }
    let others: [String] = (earlier + [flag == .save ? nil : input]).compactMap(\.self)
    guard !others.contains(where: { Path.isSame($0, path) }) else {
      throw Problem.badInput(
        "--\(flag.name) \(path): that file has another use in this command; name a new one")
    }
    earlier.append(path)
  }
}

private func checkStatistics(path: String, isForced: Bool) throws {
  try PendingFile.check(target: path, overwrite: true)
  if !isForced { try FileKind.statistics.checkMayReplace(path) }
}

private func write(_ statistics: JSON, to path: String?, isForced: Bool) throws {
  guard let path else { return }
  // Something else may have been saved there while the window was open.
  try checkStatistics(path: path, isForced: isForced)
  try PendingFile.write(Array(statistics.pretty.utf8), to: path, overwrite: true)
}

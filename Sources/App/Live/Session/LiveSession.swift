import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// A `LivePlayer` with its files: it opens, watches, saves and records what the player asks for.
/// All of that happens in the background, and no call here waits for it unless its name says so.
package final class LiveSession {
  package var player: LivePlayer
  package let recorder: Recorder
  package let library: Library
  private let settings: SettingsFile
  private let artwork: (any ArtworkSource & Sendable)?
  private var requests: [WindowRequest] = []
  /// In the order that they were asked for.
  private let errands: Errands<Effect> = Errands()
  /// One scene is read at a time. Of those that are asked for meanwhile, the last comes next.
  private var opening: BackgroundWork<[Effect]>?
  private var nextCue: Cue?
  private var edits: EditWatch = EditWatch()
  /// The pictures of what has just been read, and of what a playlist may come to next.
  private var pictures: [PlacedImage] = []
  private var picturesAhead: (changeCount: Int, size: PixelSize, work: BackgroundWork<[PlacedImage]>)?
  /// Each of these is told once.
  private var complaints: Set<OSCComplaint> = []
  private var thinnedScenes: Set<String> = []

  package init(
    _ timeline: Timeline, options: LiveOptions, library: Library, settings: SettingsFile,
    artwork: (any ArtworkSource & Sendable)? = nil
  ) {
    self.library = library.builtIn
    self.settings = settings
    self.artwork = artwork
    player = LivePlayer(timeline, options: options)
    recorder = Recorder(from: player.mixer, errands: errands)
  }

  /// Takes up what has been read, and tells of what has been written.
  package func pollFiles() {
    let opened = opening?.answer
    if opened != nil { opening = nil }
    for effect in (opened ?? []) + edits.collect() + errands.collect() { carryOut(effect) }
  }

  /// `blocks` are what was heard since the last tick; nil when there is no source. One that `isLive` is a microphone or the speakers.
  package func tick(hearing blocks: [[Sample]]? = nil, at place: SongPlace? = nil, isLive: Bool = false) {
    player.tick(hearing: blocks, at: place)
    recorder.add(
      player.show.lastCommands, reaching: player.mixer,
      isPrivate: blocks == nil ? player.show.programme.take?.isPrivate == true : isLive)
    carryOutEffects()
    if opening == nil, let cue = nextCue.take() {
      opening = BackgroundWork { [opener] in Effect.of { try opener.open(cue) } }
    }
    edits.lookIfDue(at: player.show, ticks: player.ticks, opener: opener)
    prepareAhead()
  }

  package func nextRequest() -> WindowRequest? { requests.isEmpty ? nil : requests.removeFirst() }

  /// Saves a new file with the user's others, and says where.
  package func save(on shelf: UserFolder.Shelf, _ bytes: @escaping @Sendable () throws -> [UInt8]) {
    run { [folder = library.userFolder, title = player.show.title] in
      [.news("saved \(try folder.save(try bytes(), on: shelf, title: title))")]
    }
  }

  /// Has a look stored, and makes it a favourite.
  package func like(storingWith store: @escaping @Sendable (UserFolder, _ title: String) throws -> String) {
    run { [library, title = player.show.title] in
      let path = try store(library.userFolder, title)
      let warning = try Favourites(in: library.userFolder).set(path, isOn: true)
      return [
        .arrival(.liked(try library.open(path).entries[0])), .window(.report("liked, and saved as \(path)")),
        warning.map(Effect.news) ?? .notice("liked: the demo will play this look more"),
      ]
    }
  }

  /// Says, once for each scene, that its frames are too heavy to draw whole.
  package func noteThinning() {
    guard thinnedScenes.insert(player.show.history.name).inserted else { return }
    player.announce(
      "\(player.show.title) is too heavy to draw whole, so some of it is left out; an export draws more")
  }

  // MARK: Waiting, for where no picture would stall

  /// Before the first frame.
  package func waitForPictures() {
    pictures = opener.prepare([player.show.history.entry] + player.show.overlays.entries)
  }

  package func waitForWrites() {
    errands.wait()
    errands.collect().forEach(carryOut)
    carryOutEffects()
  }

  package func waitForFiles() {
    opening?.wait()
    edits.wait()
    errands.wait()
  }

  /// What gives a render the window's overlays, which no take holds.
  package var overlayFlags: [String] {
    let overlays = player.show.overlays.entries
    let changes = library.overrides.filter { (change: Override) in
      change.namesLayer && overlays.contains { (try? change.check(against: $0.scene)) != nil }
    }
    return overlays.map { "--overlay=" + $0.name } + changes.map { "--set=" + $0.assignment }
  }

  // MARK: Effects

  private var opener: SceneOpener {
    let options = player.options
    var library = library
    if !options.hasGuests { library.favourites = player.interface.favourites }
    return SceneOpener(
      library: library, musicFolder: options.musicFolder, dropped: player.interface.taste.dropped,
      artwork: artwork, reachesSavedFiles: !options.hasGuests, history: player.show.history,
      set: player.show.programme.set?.entries.map(\.name), size: player.interface.size)
  }

  private func run(_ job: @escaping @Sendable () throws -> [Effect]) { errands.run { Effect.of(job) } }

  private func carryOutEffects() {
    while !player.effects.isEmpty { carryOut(player.effects.removeFirst()) }
  }

  private func carryOut(_ effect: Effect) {
    let folder = library.userFolder
    switch effect {
    case .open(let cue): nextCue = cue.following(nextCue)
    case .list(let shelf): run { [opener] in [.arrival(.shelf(shelf, opener.items(on: shelf)))] }
    case .keepSetting(let key, let value, let section):
      run { [settings] in
        try settings.set(key, to: value, in: section)
        return []
      }
    case .keepFavourite(let name, let isOn):
      run { try Favourites(in: folder).set(name, isOn: isOn).map { [.news($0)] } ?? [] }
    case .saveScene:
      run { [stage = player.mixer.stage, title = player.show.title] in
        [.news("saved \(try folder.save(stage, title: title))")]
      }
    case .deleteTake(let path):
      run { [recorded = recorder.path] in
        guard recorded.map({ Path.isSame($0, path) }) != true else {
          return [.news("that take is still being recorded")]
        }
        try Path.remove(path)
        return [.news("deleted \(path)")]
      }
    case .toggleRecording: recorder.toggle(from: player.mixer, in: folder, title: player.show.title)
    case .keepRecentPast:
      recorder.keepRecentPast(reaching: player.mixer, in: folder, title: player.show.title)
    case .complain(let complaint, let address):
      guard complaints.insert(complaint).inserted else { return }
      let place = address.map { " (\(quoted($0)))" } ?? ""
      requests.append(.report("OSC: ignoring \(complaint.rawValue)\(place), and any more like it"))
    case .window(let request): requests.append(request)
    case .arrival(let arrival): player.arrivals.append(arrival)
    case .news(let news): player.announce(news)
    case .notice(let words): player.show(notice: words)
    case .pictures(let images): pictures = images
    }
  }

  /// A playlist changes scene on a tick of its own choosing, so the next one's pictures must be ready by then.
  private func prepareAhead() {
    let changeCount = player.mixer.changeCount
    if let ahead = picturesAhead {
      guard ahead.changeCount != changeCount || ahead.size != player.interface.size,
        let ready = ahead.work.answer
      else { return }
      pictures = ready
    }
    picturesAhead = nil
    guard player.show.programme.state != .empty else { return }
    let work = BackgroundWork { [opener, programme = player.show.programme] in
      opener.prepare(programme.coming)
    }
    picturesAhead = (changeCount, player.interface.size, work)
  }
}

extension Cue {
  /// This cue in place of an earlier one that is still waiting. Steps add up.
  fileprivate func following(_ earlier: Cue?) -> Cue? {
    guard case .step(let steps) = self, case .step(let before) = earlier else { return self }
    return steps + before == 0 ? nil : .step(steps + before)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// A `LivePlayer` with its files: it opens, watches, saves and records what the player asks for.
package final class LiveSession {
  private static let ticksBetweenPolls: Int = Tick.rate / 20

  package var player: LivePlayer
  package let recorder: Recorder
  package let library: Library
  private var requests: [WindowRequest] = []
  private var nextPoll: Int = 0
  /// What is being read, in the order that it was asked for. A long take takes seconds.
  private var reading: [BackgroundWork<Result<Arrival, any Error>>] = []
  private let settings: SettingsFile
  private var setWatch: (file: FileRevision?, watch: FileWatch) = (nil, FileWatch([]))
  private var overlayWatch: FileWatch

  package init(_ timeline: Timeline, options: LiveOptions, library: Library, settings: SettingsFile) {
    self.settings = settings
    overlayWatch = FileWatch(options.hasOverlay ? [timeline.overlay?.file].compactMap(\.self) : [])
    setWatch = (timeline.file, FileWatch(timeline.watchedFiles))
    player = LivePlayer(timeline, options: options)
    recorder = Recorder(from: player.mixer)
    self.library = library
  }

  /// For where no picture would stall.
  package func waitForFiles() {
    for work in reading { work.wait() }
  }

  /// Takes up what has been read, and looks whether any file has been saved again. While an editor has it away, nothing has changed.
  package func pollFiles() {
    while let answer = reading.first?.answer {
      reading.removeFirst()
      switch answer {
      case .success(let arrival):
        if case .opened(let timeline) = arrival { watch(timeline) }
        if case .editedSet(let timeline) = arrival, timeline.file?.path == setWatch.file?.path {
          watch(timeline)
        }
        player.receive(arrival)
      case .failure(let error): player.announce("\(error)")
      }
    }
    guard player.ticks >= nextPoll else { return }
    nextPoll = player.ticks + Self.ticksBetweenPolls
    if reading.isEmpty, let path = player.set?.file?.path, setWatch.watch.hasChanged() {
      read { (library: Library) in
        let timeline = try library.open(path)
        guard timeline.isPlaylist else { throw Problem.badInput("\(path): is no longer a playlist") }
        return .editedSet(timeline)
      }
    }
    if let name = library.overlay, overlayWatch.hasChanged() {
      read { .editedOverlay(try $0.openOverlay(name)) }
    }
    guard let path = player.history.file?.path, let status = FileStatus(path), status.isRegular,
      status.revision != player.history.lastTried
    else { return }
    player.receive(.edit(status.revision, readScene(at: path)))
  }

  /// `blocks` are what was heard since the last tick; nil when there is no source.
  package func tick(hearing blocks: [[Sample]]? = nil) {
    player.tick(hearing: blocks)
    attempt { try recorder.add(player.commands, reaching: player.mixer) }
    while let effect = player.nextEffect() { attempt { try carryOut(effect) } }
  }

  package func nextRequest() -> WindowRequest? { requests.isEmpty ? nil : requests.removeFirst() }

  /// Nothing that goes wrong during play stops it.
  package func attempt(_ work: () throws -> Void) {
    do { try work() } catch { player.announce("\(error)") }
  }

  package func newPath(on shelf: UserFolder.Shelf) throws -> String {
    try library.userFolder.newPath(on: shelf, title: player.title)
  }

  /// Saves the dialled scene with the user's others. Returns its path, and any warning after it.
  func saveNewScene() throws -> String {
    let text = try SceneText(of: player.mixer.stage)
    let path = try newPath(on: .scenes)
    try PendingFile.write(text.bytes, to: path, overwrite: false)
    return path + (text.warning.map { " (\($0))" } ?? "")
  }

  private func carryOut(_ effect: Effect) throws {
    switch effect {
    case .open(let path): read { .opened(try $0.open(path)) }
    case .chooseListed(let scene):
      guard let index = scene.position(among: scenes) else { return player.complainOfUnknownScene() }
      player.receive(.neighbour(try library.open(scenes[index]).first))
    case .keepLearned(let control, let target): try settings.set(control.name, to: target, in: "midi")
    case .choose(let name) where player.isKiosk && !scenes.contains(name): break
    case .choose(let name): read { .chosen(try $0.open(name)) }
    case .openLastTake:
      guard let path = library.takes.first else { return player.announce("there is no take yet") }
      read { .chosen(try $0.open(path)) }
    case .listScenes: listScenes()
    case .keepFavourites(let names): try Favourites.write(names, in: library.userFolder)
    case .openNeighbour(let steps): openNeighbour(by: steps)
    case .openDemo: player.receive(.demo(try library.openDemo()))
    case .saveScene: player.announce("saved \(try saveNewScene())")
    case .toggleRecording:
      if let path = try recorder.stop() { return player.announce("saved \(path)") }
      try recorder.start(path: try newPath(on: .takes), from: player.mixer, overwrite: false)
    case .keepRecentPast:
      let path = try newPath(on: .takes)
      try recorder.writeRecentPast(to: path, reaching: player.mixer)
      requests.append(.renderLoop(take: path))
      player.announce("kept \(path); rendering its loop")
    case .window(let request): requests.append(request)
    }
  }

  private func watch(_ timeline: Timeline) {
    for reason in timeline.skipped.prefix(8) { requests.append(.report("warning: skipping \(reason)")) }
    if timeline.file != nil { setWatch = (timeline.file, FileWatch(timeline.watchedFiles)) }
  }

  /// A kiosk's guests open no file of the owner's.
  private var scenes: [String] {
    player.isKiosk ? library.scenes.filter { !$0.contains("/") } : library.scenes
  }

  private func read(_ work: @escaping @Sendable (Library) throws -> Arrival) {
    reading.append(BackgroundWork { [library] in Result { try work(library) } })
  }

  private func listScenes() {
    let takes = player.isKiosk ? [] : library.takes
    let set = player.set?.entries.map(\.name) ?? []
    var seen: Set<String> = []
    let names = (player.isKiosk && !set.isEmpty ? set : set + scenes + takes).filter {
      seen.insert($0).inserted
    }
    player.receive(
      .catalogue(
        names.map { (name: String) in
          Browser.Item(
            name: name, kind: Path.suffix(of: name) == "take" ? .take : name.contains("/") ? .saved : .builtIn
          )
        }))
  }

  /// A saved scene that no longer opens is passed over.
  private func openNeighbour(by steps: Int) {
    for name in player.history.neighbours(by: steps, among: scenes) {
      do {
        return player.receive(.neighbour(try library.open(name).entries[0]))
      } catch {
        requests.append(.report("warning: skipping \(error)"))
      }
    }
  }

  private func readScene(at path: String) -> Result<Scene, Problem> {
    do {
      let timeline = try library.open(path, setting: player.history.overrides)
      guard timeline.length == nil else { return .failure(.badInput("\(path): is no longer a scene")) }
      return .success(timeline.entries[0].scene)
    } catch {
      return .failure(.badInput("\(error)"))
    }
  }
}

extension Timeline {
  fileprivate var watchedFiles: [FileRevision] { file.map { [$0] + sources } ?? [] }
}

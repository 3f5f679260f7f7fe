import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage
import Synchronization

/// Records takes, and remembers the recent past. The writing is left to errands.
package final class Recorder {
  /// One take's file, which only errands write to.
  private final class Recording: Sendable {
    let writer: Mutex<TakeWriter?> = Mutex(nil)
    let path: Mutex<String?> = Mutex(nil)
    let hasFailed: Atomic<Bool> = Atomic(false)

    func open(path: String, from mixer: SceneMixer, overwrite: Bool, isPrivate: Bool) throws {
      try writer.withLock {
        $0 = try TakeWriter(path: path, startingFrom: mixer, overwrite: overwrite, isPrivate: isPrivate)
      }
      self.path.withLock { $0 = path }
    }

    /// Returns what to say of it.
    func close() -> [Effect] {
      let isPrivate = writer.withLock { $0.take()?.isPrivate == true }
      return path.withLock { [.news("saved \($0 ?? "")" + (isPrivate ? ", \(Recorder.privacyNotice)" : ""))] }
    }

    /// The first failure ends it.
    func attempt(_ work: () throws -> [Effect]) -> [Effect] {
      guard !hasFailed.load(ordering: .relaxed) else { return [] }
      do {
        return try work()
      } catch {
        hasFailed.store(true, ordering: .relaxed)
        return [.news("\(error)")]
      }
    }
  }

  /// Whatever happens to the program, all but about this many ticks are on disk.
  private static let batchLength: Int = Tick.rate / 4

  private static let privacyNotice: String =
    "with the sound of the microphone or the speakers; only you can read it"

  private let errands: Errands<Effect>
  /// For how many more ticks the recent past holds private sound.
  private var privateTicks: Int = 0
  private var past: RecentPast
  private var recording: Recording?
  private var ticks: Int = 0
  private var batch: [[Command]] = []
  private var wasCutShort: Bool = false

  init(from start: SceneMixer, errands: Errands<Effect>) {
    past = RecentPast(from: start)
    self.errands = errands
  }

  /// Nil while nothing is being recorded.
  package var recorded: Seconds? { recording == nil ? nil : Tick.seconds(in: ticks) }
  package var path: String? { recording?.path.withLock { $0 } }

  /// Waits until the file is there.
  package func start(path: String, from mixer: SceneMixer, overwrite: Bool) throws {
    try begin().open(path: path, from: mixer, overwrite: overwrite, isPrivate: privateTicks > 0)
  }

  /// Waits until all is written. Throws if any recording was cut short.
  package func stop() throws {
    flush()
    errands.wait()
    dropIfFailed()
    if let ended = recording.take() { errands.run { ended.close() } }
    errands.wait()
    if wasCutShort { throw Problem.failure("the recording stopped early; what came before still plays") }
  }

  func toggle(from mixer: SceneMixer, in folder: UserFolder, title: String) {
    flush()
    if let ended = recording.take() {
      return errands.run { ended.attempt(ended.close) }
    }
    errands.run { [recording = begin(), isPrivate = privateTicks > 0] in
      recording.attempt {
        try folder.save(on: .takes, title: title) {
          try recording.open(path: $0, from: mixer, overwrite: false, isPrivate: isPrivate)
        }
        return []
      }
    }
  }

  /// Notes one tick, and the mixer that it left.
  func add(_ commands: [Command], reaching mixer: SceneMixer, isPrivate: Bool) {
    privateTicks = isPrivate ? Tick.count(in: RecentPast.length + 1) : max(0, privateTicks - 1)
    past.add(commands, reaching: mixer)
    dropIfFailed()
    guard recording != nil else { return }
    ticks += 1
    batch.append(commands)
    if batch.count == Self.batchLength { flush() }
  }

  func keepRecentPast(reaching present: SceneMixer, in folder: UserFolder, title: String) {
    errands.run { [past, isPrivate = privateTicks > 0] in
      Effect.of {
        let loop = past.loop(reaching: present)
        let take = try folder.save(on: .takes, title: loop.title ?? title) {
          try TakeWriter(path: $0, startingFrom: loop.start, isPrivate: isPrivate).add(loop.ticks)
        }
        // The take's name is its own, whatever other windows are saving.
        let video = try folder.freePath(on: .loops, stem: Path.stem(of: take))
        let seconds = "\(Tick.seconds(in: loop.ticks.count).brief(0)) s"
        let length = loop.bars.map { ($0 == 1 ? "bar" : "\($0) bars") + " (\(seconds))" } ?? seconds
        let privacy = isPrivate ? " as a video \(Self.privacyNotice)" : ""
        return [
          .window(.renderLoop(take: take, video: video)),
          .window(.report("kept \(take); rendering its loop" + privacy)),
          .notice("kept the last \(length)" + (isPrivate ? privacy : " as a loop")),
        ]
      }
    }
  }

  private func begin() -> Recording {
    let recording = Recording()
    self.recording = recording
    ticks = 0
    batch = []
    return recording
  }

  private func flush() {
    guard let recording else { return }
    errands.run { [batch, isPrivate = privateTicks > 0] in
      recording.attempt {
        try recording.writer.withLock { (writer: inout TakeWriter?) in
          if isPrivate { writer?.isPrivate = true }
          try writer?.add(batch)
        }
        return []
      }
    }
    batch = []
  }

  private func dropIfFailed() {
    guard recording?.hasFailed.load(ordering: .relaxed) == true else { return }
    wasCutShort = wasCutShort || path != nil
    recording = nil
  }
}

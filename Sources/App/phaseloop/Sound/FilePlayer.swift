import Dispatch
import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage
import Synchronization

/// Feeds a file to the speakers from a thread of its own, so that it plays on while the window is held up.
final class FilePlayer: Sendable {
  struct State {
    /// Read from the file, and not yet given to the picture.
    var pending: [[Sample]] = []
    /// How many of those have not been heard yet; nil while there is nothing to play on.
    var backlog: Int?
    var hasNoSpeakers: Bool = false
    var blocksRead: Int = 0
    var blocksPastEnd: Int = 0
    var news: String?
  }

  static let lead: Int = 36
  /// Speakers that wake up take a few blocks and then pause, so those are silence.
  private static let leadingSilence: Int = 12
  private static let mostPending: Int = Tick.count(in: 60)

  let path: String
  let state: Mutex<State> = Mutex(State())
  private let file: Mutex<SoundFile>
  private let isStopped: Atomic<Bool> = Atomic(false)
  private let running: DispatchGroup = DispatchGroup()

  init(path: String) throws {
    self.path = path
    file = Mutex(try SoundFile(path: path))
  }

  /// It takes a while, and gives up once the file is stopped. What is wrong with a file is told when it plays.
  func analyse() -> SongMap? {
    try? SoundFile.survey(path: path) { _ in
      if isStopped.load(ordering: .relaxed) { throw CancellationError() }
    }.song
  }

  func start() {
    DispatchQueue(label: "sound", qos: .userInteractive).async(group: running) { [self] in run() }
  }

  func stop() {
    isStopped.store(true, ordering: .relaxed)
    _ = running.wait(timeout: .now() + 0.1)
  }

  private func run() {
    let speaker = Speaker()
    var silenceToPlay = Self.leadingSilence
    while !isStopped.load(ordering: .relaxed) {
      let backlog = speaker.backlog()
      // With nothing to play on, it reads ahead for the picture alone.
      let inHand = backlog ?? (speaker.isMissing ? state.withLock { $0.pending.count } : Self.lead)
      if speaker.isMissing { silenceToPlay = 0 }
      var blocks: [[Sample]] = []
      let silent = max(0, silenceToPlay)
      while inHand + blocks.count < Self.lead {
        blocks.append(silenceToPlay > 0 ? Audio.silentBlock : read())
        speaker.play(blocks[blocks.count - 1])
        silenceToPlay -= 1
      }
      let fromFile = max(0, blocks.count - silent)
      state.withLock { (state: inout State) in
        state.pending += blocks
        state.blocksRead += fromFile
        state.pending.removeFirst(max(0, state.pending.count - Self.mostPending))
        state.backlog = backlog.map { $0 + blocks.count }
        state.hasNoSpeakers = speaker.isMissing
      }
      Host.sleep(seconds: Tick.duration / 2)
    }
  }

  private func read() -> [Sample] {
    if state.withLock({ $0.blocksPastEnd }) == 0 {
      do {
        if let block = try file.withLock({ try $0.nextBlock() }) { return block }
        state.withLock { $0.news = "the sound has ended" }
      } catch {
        state.withLock { $0.news = "\(error)" }
      }
    }
    state.withLock { $0.blocksPastEnd += 1 }
    return Audio.silentBlock
  }
}

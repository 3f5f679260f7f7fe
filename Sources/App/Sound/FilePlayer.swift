import Dispatch
import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import Synchronization

/// Feeds songs to the speakers from a thread of its own, so that they play on while the window is held up.
final class FilePlayer: Sendable {
  struct State {
    /// Read from the files, and not yet given to the picture.
    /// Ticks and the sound card both move in bursts, so only a drift of over three blocks either way is corrected.
    var pending: SoundBuffer<Jukebox.Block> = SoundBuffer(limit: 2 * slack - 1, inHand: slack)
    /// How many of those have not been heard yet; nil while there is nothing to play on.
    var backlog: Int?
    var hasNoSpeakers: Bool = false
    var blocksPastEnd: Int = 0
    var news: [String] = []
    var requests: [MusicRequest] = []
    /// Until the thread takes it. A closure that held it would keep its first two songs open for ever.
    fileprivate var jukebox: Jukebox?
  }

  static let slack: Int = 4
  private static let lead: Int = 36
  /// Speakers that wake up take a few blocks and then pause, so those are silence.
  private static let leadingSilence: Int = 12
  private static let mostPending: Int = Tick.count(in: 60)

  let state: Mutex<State>
  private let isStopped: Atomic<Bool> = Atomic(false)
  private let running: DispatchGroup = DispatchGroup()

  init(_ jukebox: Jukebox) { state = Mutex(State(jukebox: jukebox)) }

  func start() { DispatchQueue(label: "sound", qos: .userInteractive).async(group: running, execute: run) }

  func stop() {
    isStopped.store(true, ordering: .relaxed)
    _ = running.wait(timeout: .now() + 0.1)
  }

  @Sendable private func run() {
    guard var jukebox = state.withLock({ $0.jukebox.take() }) else { return }
    let speaker = Speaker()
    var output = ServerConnection(to: .nothing)
    var silenceToPlay = Self.leadingSilence
    while !isStopped.load(ordering: .relaxed) {
      let backlog = speaker.backlog()
      _ = output.poll()
      // With nothing to play on, it reads ahead for the picture alone.
      let inHand = backlog ?? (speaker.isMissing ? state.withLock { $0.pending.count } : Self.lead)
      if speaker.isMissing { silenceToPlay = 0 }
      var blocks: [Jukebox.Block] = []
      while inHand + blocks.count < Self.lead {
        blocks.append(silenceToPlay > 0 ? Jukebox.Block() : jukebox.nextBlock())
        speaker.play(blocks[blocks.count - 1].samples)
        silenceToPlay -= 1
      }
      let requests = state.withLock { (state: inout State) in
        state.pending.append(blocks, most: Self.mostPending)
        state.backlog = backlog.map { $0 + blocks.count + output.latency }
        if speaker.isMissing, !state.hasNoSpeakers {
          state.news.append("there are no speakers; the picture follows the file in silence")
        }
        state.hasNoSpeakers = speaker.isMissing
        state.blocksPastEnd = jukebox.hasEnded ? state.blocksPastEnd + blocks.count : 0
        state.news += exchange(&jukebox.news, with: [])
        if let news = output.takeNewsOfLatency() { state.news.append(news) }
        return exchange(&state.requests, with: [])
      }
      for request in requests { jukebox.follow(request) }
      Host.sleep(seconds: Tick.duration / 2)
    }
  }
}

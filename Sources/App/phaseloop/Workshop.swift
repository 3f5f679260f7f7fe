import Diagnostics
import Options
import Posix
import Scene
import Show
import Sound

/// What every command that opens and draws scenes needs, set up from the flags that they share.
struct Workshop {
  let artwork: Artwork
  let library: Library
  let pool: WorkerPool
  let gain: Double?

  init(_ invocation: Invocation) throws {
    artwork = Artwork()
    library = Library(overrides: try invocation.all(.set).map(Override.init), checkImage: artwork.check)
    pool = WorkerPool(
      threadCount: try invocation.integer(.threads, in: 1...64) ?? min(8, Host.processorCount))
    gain = try invocation.number(.gain, in: 0...100_000)
  }

  /// Opens the user's input, and warns of playlist entries that must be left out.
  func open(_ input: String) throws -> Timeline {
    guard !SoundFile.suffixes.contains(Path.suffix(of: input)) else {
      throw Problem.badInput("\(input): is sound, not a scene; name a scene, and give the sound with --audio")
    }
    let timeline: Timeline = try library.openChecked(input)
    for reason in timeline.skipped { report("warning: skipping \(reason)") }
    return timeline
  }
}

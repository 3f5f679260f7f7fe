import PhaseloopArtwork
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage
import PhaseloopWindow

// What the flags that several commands share ask for.
extension Invocation {
  func library(checkingWith artwork: Artwork, plot: String? = nil) throws -> Library {
    var library = Library(overrides: try all(.set).map { try Override($0, locate: pathLocator(in: ".")) })
    library.plot = plot
    library.overlays = all(.overlay)
    library.checkArtwork = artwork.check
    library.wishes.mood = try choice(.mood)
    library.wishes.ground = try choice(.ground)
    library.wishes.without = Set(
      all(.without).flatMap { $0.lowercased().split(separator: ",") }.map(\.trimmed).filter { !$0.isEmpty })
    return library
  }

  /// One that only a director has a use for.
  var wishFlag: Flag? { [.mood, .ground, .without].first(where: has) }

  func workerPool() throws -> WorkerPool {
    WorkerPool(threadCount: try integer(.threads, in: 1...64) ?? min(8, Host.processorCount))
  }

  func captions() throws -> Captions? {
    try text(.captions).map { try Captions(path: $0, warn: warn) }
  }

  func renderer() throws -> RendererChoice { try choice(.renderer) ?? .auto }

  func bpm() throws -> Double { try number(.bpm, in: Beat.tempos) ?? Beat.usualTempo }

  func seed() throws -> Int? { try integer(.seed, in: 0...1_000_000_000_000_000) }

  func gain() throws -> Double? { try number(.gain, in: 0...100_000) }
}

extension Library {
  /// Opens the user's input, and warns of playlist entries that must be left out.
  func openOperand(_ input: String?, or fallback: String = BuiltIn.demoName) throws -> Timeline {
    if let input, SoundFile.suffixes.contains(Path.suffix(of: input)) {
      throw Problem.badInput("\(input): is sound, not a scene")
    }
    let timeline = try openChecked(input, or: fallback)
    for reason in timeline.skipped { warn("skipping \(reason)") }
    return timeline
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix

/// Which part of a show to export: what `--at`, `--duration` and `--bars` come to.
struct Excerpt {
  /// What the flags say, which is checked before any song is analysed.
  struct Request {
    enum Start: Equatable {
      case time(Seconds)
      case peak, best
    }

    let start: Start
    let duration: Seconds?
    let bars: Double?
    /// With `--bpm`, they are not the song's.
    let countsSongBars: Bool
    let isLoop: Bool

    init(_ invocation: Invocation, hasSong: Bool) throws {
      let word = ["peak": Start.peak, "best": .best][invocation.text(.at)?.trimmed.lowercased() ?? ""]
      guard word == nil || hasSong else {
        throw Problem.badInput("--at \(word == .peak ? "peak" : "best"): it needs a song; add --audio FILE")
      }
      start = try word ?? .time(try invocation.number(.at, in: 0...ShowInput.longest) ?? 0)
      duration = try invocation.number(.duration, in: 0...ShowInput.longest)
      bars = try invocation.number(.bars, in: 0.01...100_000)
      guard duration == nil || bars == nil else { throw Problem.badInput("give either --duration or --bars") }
      countsSongBars = !invocation.has(.bpm)
      isLoop = invocation.has(.loop)
    }
  }

  private(set) var start: Seconds = 0
  /// Nil for a still that was given none.
  private(set) var duration: Seconds?
  /// Whether it begins and ends on a beat of the song.
  private(set) var isOnBeat: Bool = false

  /// `album` is nil with no sound.
  init(_ request: Request, of timeline: Timeline, album: Album?, isStill: Bool) throws {
    duration = request.duration ?? request.bars.map { $0 * Beat.perBar * 60 / timeline.bpm }
    switch request.start {
    case .time(let time): start = time
    case .peak: start = Tick.seconds(in: Int(((album?.peak ?? 0) * Double(Tick.rate)).rounded(.up)))
    case .best: try takeBest(of: album ?? Album(), for: request)
    }
    if request.start != .best, request.countsSongBars, let count = request.bars,
      let bars = album?.bars(count, near: start, mustFit: request.start == .peak)
    {
      take(bars)
    }
    if let length = album?.length, duration != nil || isStill, start >= length {
      warn("--at \(start.exact) is past the end of the sound, at \(length.brief()) s")
    }
    if duration == nil, !isStill {
      duration =
        try rest(of: album?.length ?? timeline.length) ?? Self.usualDuration(of: timeline, for: request)
    }
    guard start + (duration ?? 0) <= ShowInput.longest else {
      throw Problem.badInput("--at plus --duration is past the limit of 24 hours (86400 s)")
    }
    // A teaser of a song that peaks late starts early enough not to end in silence.
    if request.start == .peak, !isStill, !isOnBeat, let length = album?.length { end(by: length) }
  }

  /// Starts earlier if it must, on a whole tick.
  private mutating func end(by length: Seconds) {
    guard let duration else { return }
    start = min(start, Tick.seconds(in: Int(max(0, length - duration) * Double(Tick.rate))))
  }

  /// It begins a tick early, so that the first stroke is whole.
  private mutating func take(_ bars: Bars) {
    start = Tick.seconds(in: max(0, Tick.count(in: bars.start) - 1))
    duration = bars.length
    isOnBeat = true
  }

  private mutating func takeBest(of album: Album, for request: Request) throws {
    guard let bars = album.bestBars(count: request.bars, longest: request.duration) else {
      let wanted = request.bars.flatMap { $0 == 1 ? nil : "\($0.brief()) bars do" } ?? "one bar does"
      let longestSong = album.tracks.map { $0.end - $0.start }.max() ?? 0
      throw Problem.badInput(
        "--at best: \(wanted) not fit in \(min(longestSong, request.duration ?? .infinity).brief(2)) s")
    }
    let steady = duration
    take(bars)
    isOnBeat = album.track(at: bars.start + bars.length / 2).song?.hasPulse == true
    var bpm = bars.bpm
    if let steady, !isOnBeat || request.bars != nil && !request.countsSongBars {
      duration = steady
      bpm *= bars.length / steady
      // Bars at another tempo may be longer than those that were chosen.
      end(by: album.length)
    }
    let music =
      isOnBeat
      ? "\(bars.count.brief()) \(bars.count == 1 ? "bar" : "bars") at \(bpm.brief(1)) bpm" : "no steady beat"
    report(
      "the best loop starts at \(start.minutesAndTenths) and lasts \((duration ?? 0).brief(2)) s: \(music)")
  }

  private func rest(of length: Seconds?) throws -> Seconds? {
    guard let length else { return nil }
    guard start < length else {
      throw Problem.badInput("--at \(start.exact) is past the end, at \(length.brief()) s; add --duration")
    }
    return length - start
  }

  /// Ten seconds. A loop is as long as its scene says or, with gestures, the nearest whole number of their turns.
  private static func usualDuration(of timeline: Timeline, for request: Request) -> Seconds {
    if request.isLoop, let length = timeline.first.scene.loopLength { return length }
    let turn = Double(timeline.first.scene.gestures.turn) * Beat.perBar * 60 / timeline.bpm
    return request.isLoop && turn > 0 ? Variables.repeats(of: turn, inLoop: 10) * turn : 10
  }
}

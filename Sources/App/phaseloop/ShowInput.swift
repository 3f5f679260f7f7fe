import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage

/// What `render` and `direct` are given to play, and the songs to play it to. Reading it refuses what it can at once.
struct ShowInput {
  static let longest: Seconds = 24 * 3600
  private static let mostSongs: Int = 256

  let timeline: Timeline
  /// The paths of the songs. With no sound, there are none.
  let songs: [String]
  /// Whether the songs are named, in a card and in the video's tags.
  let namesSongs: Bool
  private let seed: Int?
  private let gain: Double?
  private let looksAhead: Bool
  private let wantsLyrics: Bool

  init(_ invocation: Invocation, library: Library) throws {
    let plan = try SoundPlan(invocation, library: library)
    if let source = plan.source, SoundChoice(source).isReserved, !Path.exists(source) {
      throw Problem.badInput(
        "--audio \(source): this needs a sound file; to keep live sound, --record a take and render that")
    }
    var timeline = try library.openOperand(plan.scene)
    timeline.bpm = try invocation.bpm()
    if !timeline.isDirected, let flag = invocation.wishFlag {
      throw Problem.badInput("--\(flag.name) is for a director, and \(plan.scene ?? "this") has none")
    }
    self.timeline = timeline
    namesSongs = plan.isMusicInput || timeline.showsCard
    seed = try invocation.seed()
    gain = try invocation.gain()
    looksAhead = !invocation.has(.noLookahead)
    wantsLyrics = !invocation.has(.captions) && timeline.scenes.contains { $0.fillsIn("{caption}") }
    songs =
      try plan.songs.map { try Self.playable(among: $0, for: invocation) } ?? plan.source.map { [$0] } ?? []
  }

  /// A song that a folder or a list has brought in is skipped if it cannot be played. One that was named is an error.
  private static func playable(among list: SongList, for invocation: Invocation) throws -> [String] {
    let named = Set(invocation.operands + invocation.all(.audioFile))
    func checkCount(_ count: Int, allowing spare: Int = 0) throws {
      guard count > mostSongs + spare else { return }
      throw Problem.badInput("\(count) songs are past the limit of \(mostSongs) in one video")
    }
    try checkCount(list.count, allowing: 1)
    // An earlier video in an album's folder is no song of it.
    let paths = list.paths.filter { (path: String) in
      named.contains(path) || invocation.text(.output).map { Path.isSame($0, path) } != true
    }
    try checkCount(paths.count)
    for reason in list.skipped { warn("skipping \(reason)") }
    guard paths.count != 1 else { return paths }
    var length: Seconds = 0
    let playable = try paths.filter { (path: String) in
      do {
        length += try SoundFile(path: path).statedLength ?? 0
        return true
      } catch let problem as Problem where problem.kind == .badInput && !named.contains(path) {
        warn("skipping \(problem)")
        return false
      }
    }
    guard !playable.isEmpty else { throw Problem.badInput("none of the songs can be played") }
    guard length <= longest else {
      throw Problem.badInput("together, the songs are past the limit of 24 hours")
    }
    return playable
  }

  /// What plays to the songs. A director plans its show now; for a `loop`, just those ticks of it.
  func playback(of heard: Album?, loop: Range<Int>? = nil) -> PlaybackInput {
    var timeline = timeline
    var album = heard ?? Album()
    timeline.seed = seed ?? album.tracks[0].song?.fingerprint ?? timeline.seed
    for index in album.tracks.indices where !looksAhead { album.tracks[index].song = nil }
    if timeline.isDirected, let loop {
      timeline = timeline.composed(for: loop, of: album)
    } else if timeline.isDirected, album.tracks[0].song != nil {
      timeline = timeline.directed(for: album)
    }
    var input = PlaybackInput(timeline)
    input.album = album
    input.gain = gain
    input.checkpoint = Interrupt.check
    if heard != nil { input.openSound = { [songs, album] in AlbumSound(paths: songs, of: album, from: $0) } }
    return input
  }

  /// It takes a while. Nil if there are no songs.
  func listen(with artwork: Artwork) throws -> Album? {
    guard !songs.isEmpty else { return nil }
    let needsTags =
      namesSongs || songs.count > 1 || timeline.isDirected || timeline.scenes.contains(where: \.showsSong)
    var tracks: [Album.Track] = []
    for path in songs {
      var (length, song) = try survey(path, as: tracks.count, of: songs.count)
      let companions = Companions(of: path)
      let playing = needsTags ? artwork.playing(companions.playing, covers: [path]) : NowPlaying()
      song.cover = artwork.palette(of: playing)
      let first = tracks.last?.samples.upperBound ?? 0
      let count = Int((length * Double(Audio.rate) - 1e-4).rounded(.up))
      tracks.append(Album.Track(samples: first..<first + count, song: song, playing: playing))
      guard wantsLyrics, case let lyrics = companions.lyrics else { continue }
      for warning in lyrics.warnings { warn(warning) }
      tracks[tracks.count - 1].lyrics = lyrics.captions
    }
    return Album(tracks: tracks)
  }
}

/// Analyses a sound file, with a progress bar and any warning.
func survey(_ path: String, as place: Int = 0, of count: Int = 1) throws -> (length: Seconds, song: SongMap) {
  let progress = ProgressBar()
  defer { progress.erase() }
  let (length, song, warning) = try SoundFile.survey(path: path) {
    progress.update((Double(place) + $0) / Double(count))
  }
  progress.erase()
  if let warning { warn(warning) }
  return (length, song)
}

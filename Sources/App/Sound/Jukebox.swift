import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// Reads songs one after another, with no gap. The next is opened and analysed while this one plays.
package struct Jukebox: Sendable {
  /// A tick of sound, and where it is from. Between songs, and while paused, it is silence.
  package struct Block: Sendable {
    package var samples: [Sample] = Audio.silentBlock
    var song: Song?
    var time: Seconds = 0
    var isSounding: Bool = false
  }

  /// The first song that opens, from some place in the order on.
  private struct Found: Sendable {
    var place: Int
    var song: Song?
    var problems: [any Error] = []
  }

  /// Once it plays, no more than this many bad files are tried in one go.
  private static let mostAttempts: Int = 8
  /// Later in a song than this, going back starts it again.
  private static let backReach: Seconds = 4

  /// What to tell the user. The caller empties it.
  package var news: [String]
  package private(set) var hasEnded: Bool = false
  let list: SongList
  private let opener: Song.Opener
  /// Places in the list.
  private var order: [Int]
  private var place: Int = 0
  private var song: Song?
  private var coming: BackgroundWork<Found>?
  /// The place in the order that it is sought from.
  private var comingPlace: Int = 0
  private var samplesRead: Int = 0
  /// Places in the list, which going back passes over.
  private var unplayable: Set<Int> = []
  private var isPaused: Bool = false

  /// It opens the first song, and throws if none can be played.
  package init(_ list: SongList, opener: Song.Opener) throws {
    self.list = list
    self.opener = opener
    order = Array(0..<list.count)
    news = list.skipped.prefix(Self.mostAttempts).map { "skipping \($0)" }
    let first = Self.find(order[...], in: list, opener: opener)
    if first.song == nil, let problem = first.problems.first { throw problem }
    takeUp(first)
  }

  package mutating func follow(_ request: MusicRequest) {
    switch request {
    case .pause(let isOn): isPaused = isOn
    case .togglePause: isPaused.toggle()
    case .next:
      if song.take() == nil, coming != nil { prepare(from: comingPlace + 1) }
    case .previous:
      let later = song == nil ? comingPlace : time() > Self.backReach ? place + 1 : place
      prepare(from: order.prefix(later).lastIndex { !unplayable.contains($0) } ?? later)
      (song, hasEnded) = (nil, false)
    case .shuffle(let isOn):
      let current = order[place]
      order = isOn ? [current] + order.filter { $0 != current }.shuffled() : order.sorted()
      place = isOn ? 0 : current
      prepare(from: place + 1)
    }
  }

  package mutating func nextBlock() -> Block {
    guard !isPaused else { return Block(song: song, time: time()) }
    // One song's end and the next one's start may share a block.
    var samples: [Sample] = []
    while samples.count < Audio.blockLength, let more = read(upTo: Audio.blockLength - samples.count) {
      samples += more
    }
    guard !samples.isEmpty else { return Block() }
    return Block(
      samples: samples + Audio.silentBlock.dropFirst(samples.count), song: song,
      time: time(samplesAgo: samples.count), isSounding: true)
  }

  private func time(samplesAgo: Int = 0) -> Seconds {
    Double(max(0, samplesRead - samplesAgo)) / Double(Audio.rate)
  }

  /// None as a song begins or ends, and nil if there is nothing to read for now.
  private mutating func read(upTo count: Int) -> [Sample]? {
    guard let song else {
      if coming == nil, !hasEnded { news.append("the sound has ended") }
      hasEnded = coming == nil
      guard let found = coming?.answer else { return nil }
      takeUp(found)
      return []
    }
    var more: [Sample] = []
    do { more = try song.file.withLock { try $0.read(upTo: count) } } catch { news.append("\(error)") }
    samplesRead += more.count
    if more.isEmpty { self.song = nil }
    return more
  }

  private mutating func takeUp(_ found: Found) {
    // What a decoder has to say follows on further lines, and is too much for a notice.
    news += found.problems.map {
      "skipping " + "\($0)".prefix { !$0.isNewline }.split(separator: "; ffmpeg says")[0]
    }
    unplayable.formUnion(order[..<(found.place + (found.song == nil ? 1 : 0))].suffix(found.problems.count))
    (place, song, samplesRead) = (found.place, found.song, 0)
    prepare(from: place + 1)
  }

  private mutating func prepare(from start: Int) {
    comingPlace = start
    let next = order.dropFirst(start).prefix(Self.mostAttempts)
    coming =
      next.isEmpty ? nil : BackgroundWork { [list, opener] in Self.find(next, in: list, opener: opener) }
  }

  /// `places` is a part of the order.
  private static func find(_ places: ArraySlice<Int>, in list: SongList, opener: Song.Opener) -> Found {
    var found = Found(place: places.startIndex - 1)
    for place in places where found.song == nil && (found.problems.isEmpty || !Interrupt.isPending) {
      found.place += 1
      do { found.song = try Song(path: list.path(at: place), opener: opener) } catch {
        found.problems.append(error)
      }
    }
    return found
  }
}

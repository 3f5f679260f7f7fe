import PhaseloopBase

// A director's show, composed for a loop.
extension Timeline {
  /// What a scene should get, and the least that it may. Gentle music has twice as much.
  private static let loopStay: (usual: Seconds, least: Seconds) = (8, 5.5)
  /// A longer loop of a song has the shots of that song's show.
  private static let longestComposed: Seconds = 64

  /// A playlist that lasts for just these ticks of the album, and whose last entry leads into its first. A short loop is one scene.
  package func composed(for ticks: Range<Int>, of album: Album) -> Timeline {
    let times = Tick.seconds(in: ticks.lowerBound)..<Tick.seconds(in: ticks.upperBound)
    let isLong = Tick.seconds(in: ticks.count) > Self.longestComposed
    let timed =
      isLong && album.track(at: times.lowerBound).song != nil
      ? directed(for: album).entries(during: times) : evenEntries(during: times, of: album)
    let starts =
      [ticks.lowerBound] + timed.dropFirst().map { Tick.count(in: $0.start ?? 0) } + [ticks.upperBound]

    var round = self
    round.isDirected = false
    round.shuffle = nil
    round.isRound = timed.count > 1
    round.isPlaylist = round.isRound
    round.entries = timed.indices.map { (index: Int) in
      var entry = timed[index]
      entry.length =
        round.isRound || entry.take != nil ? .ticks(max(1, starts[index + 1] - starts[index])) : nil
      entry.start = nil
      entry.mood = nil
      entry.playsOn = false
      return entry
    }
    return round
  }

  private func entries(during times: Range<Seconds>) -> [Entry] {
    // A shot that only just begins or ends there would be a glimpse.
    let first = entries.lastIndex(by: times.lowerBound + Self.loopStay.least) { $0.start ?? 0 }
    return Array(
      entries[first...entries.lastIndex(by: times.upperBound - Self.loopStay.least) { $0.start ?? 0 }])
  }

  /// Each has the same number of bars, if the loop's can be shared out so.
  private func evenEntries(during times: Range<Seconds>, of album: Album) -> [Entry] {
    let length = times.upperBound - times.lowerBound
    let track = album.track(at: times.lowerBound + length / 2)
    let cues = track.song.map { SongCues($0, sections: $0.sections.indices, wishes: wishes) }
    func passage(at time: Seconds) -> Passage {
      cues?.passage(at: max(0, time - track.start)) ?? Passage(wishes: wishes)
    }
    let tempo = album.bars(1, near: times.lowerBound + length / 2)?.bpm ?? bpm
    let bars = max(1, Int((length * tempo / 60 / Beat.perBar).rounded()))
    let patience =
      (passage(at: times.lowerBound).isGentle ? 2.0 : 1) * (length > Self.longestComposed ? 2 : 1)
    let count = Self.sceneCount(bars: bars, seconds: length / patience)

    var director = Director(self)
    var direction = Direction(self)
    director.beginLook(force: cues?.force, cover: track.song?.cover)
    let shots = (0..<count).map { (place: Int) in
      let even = times.lowerBound + length * (Double(place * bars) / Double(count)).rounded() / Double(bars)
      let start = (album.bars(1, near: even)?.start ?? even).clamped(to: times.lowerBound...times.upperBound)
      var shot = cues == nil ? direction.improvise(passage(at: start)) : director.shoot(passage(at: start))
      shot.start = start
      return shot
    }
    return director.leavingOut(from: shots).map { (shot: Shot) in
      var entry = shot.entry(of: self)
      entry.start = shot.start
      return entry
    }
  }

  private static func sceneCount(bars: Int, seconds: Seconds) -> Int {
    let most = Int(seconds / loopStay.least).clamped(to: 1...min(bars, mostEntries))
    func misfit(_ count: Int) -> Double {
      abs(log2(seconds / Double(count) / loopStay.usual)) + (bars % count == 0 ? 0 : 1.2)
    }
    return (1...most).min { misfit($0) < misfit($1) } ?? 1
  }
}

import PhaseloopBase

extension Director {
  /// However long the music, its show must fit in a playlist, with room for a shot more for each song of an album.
  private static let mostShots: Double = 700

  /// The shots of a sound file, from its start to its end. It lies at `offset` in a show of `showLength`.
  mutating func plan(_ song: SongMap, offset: Seconds = 0, showLength: Seconds) -> [Shot] {
    var pinned = timeline.timedEntries.map { (index: $0, start: $1 - offset) }.drop { $0.start < 0 }
    var shots: [Shot] = []
    for sections in song.pieces {
      let cues = SongCues(song, sections: sections, wishes: wishes)
      let end = song.end(ofSection: sections.upperBound - 1)
      beginLook(force: cues.force, cover: song.cover)
      var next: SongCues.Cue? = cues.cue(at: song.sections[sections.lowerBound].start)
      var (section, shotsOfSection) = (-1, 0)
      while var cue = next {
        shotsOfSection = cue.section == section ? shotsOfSection + 1 : 0
        section = cue.section
        cue.passage.theme = Passage.Theme(section: song.sections[section].theme, shot: shotsOfSection)
        // The last shot fades out under the next song's cover.
        let isLast = cues.cue(after: cue, due: cue.time, earliest: cue.time) == nil
        var shot =
          pinned.first.map { $0.start <= cue.time } == true
          ? shoot(entry: pinned.removeFirst().index, in: cue.passage)
          : shoot(cue.passage, mayWearCover: !isLast)
        shot.start = cue.time
        shots.append(shot)

        let entry = timeline.entries[shot.index]
        let due = cue.time + (entry.length?.seconds(at: song.beat(at: cue.time).bpm) ?? 0)
        let playsToItsEnd = entry.take != nil || entry.start != nil
        next =
          playsToItsEnd
          ? cues.cue(at: max(due, cue.time + showLength / Self.mostShots, cue.time + Tick.duration))
          : cues.cue(after: cue, due: due, earliest: cue.time + showLength / Self.mostShots)
        if let start = pinned.first?.start, start <= next?.time ?? end {
          next = cues.cue(at: max(start, cue.time))
        }
        if next?.time ?? end >= end { break }
      }
    }
    return leavingOut(from: shots)
  }
}

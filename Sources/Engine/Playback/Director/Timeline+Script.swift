import PhaseloopBase

// A director's show, written down as an ordinary playlist.
extension Timeline {
  /// With an entry for each shot. It has no director, so each entry plays just as it says.
  package func directed(for album: Album) -> Timeline {
    var director = Director(self)
    var script = self
    script.isDirected = false
    script.shuffle = nil
    script.transition = nil
    script.entries = []
    for track in album.tracks {
      guard let song = track.song else { continue }
      for shot in director.plan(song, offset: track.start, showLength: album.length) {
        let entry = shot.entry(of: self).timed(at: track.start + shot.start)
        if entry.start == script.entries.last?.start { script.entries.removeLast() }
        script.entries.append(entry)
      }
    }
    script.entries[script.entries.count - 1].playsOn = script.entries.last?.take == nil
    return script
  }

  /// An entry to a line. `name` says what a playlist must call an entry.
  package func script(naming name: (Entry) -> String) -> String {
    let head = JSON.object([
      "version": JSON(Self.playlistVersion), "card": JSON(showsCard), "fade": JSON(fade),
      "overlay": overlays.first.map { JSON(name($0)) },
    ])
    let lines = entries.map { (entry: Entry) in
      let settings = (entry.dressing + entry.overrides).compactMap { $0.member(for: entry.scene) }
      let set = settings.reduce(JSON(members: [])) { $0.setting($1.key, to: $1.value) }
      return JSON.object([
        "at": entry.start.map { JSON($0.asTime) }, "play": JSON(name(entry)),
        "transition": entry.transition.map { JSON($0.rawValue) }, "set": settings.isEmpty ? nil : set,
      ]).oneLine
    }
    return head.oneLine.dropLast() + ", \"playlist\": [\n  " + lines.joined(separator: ",\n  ") + "\n]}\n"
  }
}

extension Timeline.Entry {
  /// As a playlist's reader makes an entry that has only an `at`. That is on a tick, and so is no later for being written in milliseconds.
  fileprivate func timed(at time: Seconds) -> Self {
    var entry = self
    let tick = (time * Double(Tick.rate) - 1e-4).rounded(.up)
    entry.start = abs(tick * 1000 / Double(Tick.rate) + 1e-6).rounded(.down) / 1000
    entry.length = .ticks(take.map { max(1, $0.ticks) } ?? Tick.count(in: Timeline.usualSeconds))
    entry.mood = nil
    entry.playsOn = false
    return entry
  }
}

extension Seconds {
  /// As in 1:05.25.
  fileprivate var asTime: String {
    let milliseconds = Int((self * 1000).rounded())
    return (milliseconds / 1000).minutesAndSeconds + (Double(milliseconds % 1000) / 1000).brief(3).dropFirst()
  }
}

import PhaseloopBase

extension Timeline {
  package static func isPlaylist(_ root: Field) -> Bool {
    root["playlist"] != nil || (root["fade"] != nil && root["layers"] == nil)
  }

  /// Reads a playlist. An entry that `open` refuses is skipped, and noted.
  package init(playlist root: Field, open: (_ name: String) throws -> Entry) throws {
    try root.checkVersion(newest: Self.playlistVersion)
    try root.allow(keys: ["version", "name", "fade", "playlist"])
    self.init(entries: [])
    fade = try root["fade"]?.number(in: 0...3600) ?? 2
    isPlaylist = true
    var opened: [String: Entry] = [:]
    for field in try root.required("playlist").elements(count: 1...Self.mostEntries) {
      do {
        try field.allow(keys: ["play", "seconds", "bars", "mood"])
        let name = try field.required("play").string().trimmed
        var entry = try opened[name] ?? reporting(at: field.place) { try open(name) }
        opened[name] = entry
        entry.length =
          try Entry.Length(of: field) ?? entry.length ?? .ticks(Tick.count(in: Self.usualSeconds))
        entry.mood = try field["mood"].map {
          Entry.Mood.allCases[try $0.choice(among: Entry.Mood.allCases.map(\.rawValue), called: "mood")]
        }
        entries.append(entry)
      } catch let problem as Problem {
        skipped.append(problem.description)
      }
    }
    guard !entries.isEmpty else {
      throw Problem.badInput(
        "\(root.source): no entry can be played:\n" + skipped.prefix(5).joined(separator: "\n"))
    }
  }
}

extension Timeline.Entry.Length {
  fileprivate init?(of entry: Field) throws {
    switch (entry["seconds"], entry["bars"]) {
    case (nil, nil): return nil
    case (let seconds?, nil): self = .ticks(Tick.count(in: try seconds.number(in: 0.01...86_400)))
    case (nil, let bars?): self = .bars(try bars.integer(in: 1...10_000))
    case (_?, let bars?): throw bars.problem("give either \"seconds\" or \"bars\", not both")
    }
  }
}

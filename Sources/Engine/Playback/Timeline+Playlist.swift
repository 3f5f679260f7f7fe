import PhaseloopBase

extension Timeline {
  package static func isPlaylist(_ root: Field) -> Bool {
    root["playlist"] != nil || (root["fade"] != nil && root["layers"] == nil)
  }

  /// Reads a playlist. An entry that `open` refuses is skipped, and noted.
  package init(
    playlist root: Field, locate: @escaping PathLocator, open: (_ name: String, [Override]) throws -> Entry
  ) throws {
    try root.checkVersion(newest: Self.playlistVersion)
    try root.allow(keys: ["version", "name", "fade", "shuffle", "overlay", "playlist"])
    self.init(entries: [])
    fade = try root["fade"]?.number(in: 0...3600) ?? 2
    isPlaylist = true
    if let field = root["shuffle"] {
      shuffle =
        field.plainNumber != nil ? try field.integer(in: 0...1_000_000_000) : try field.bool() ? 1 : nil
    }
    var opened: [String: Entry] = [:]
    for field in try root.required("playlist").elements(count: 1...Self.mostEntries) {
      do {
        try field.allow(keys: ["play", "seconds", "bars", "mood", "set"])
        let name = try field.required("play").string().trimmed
        let overrides = try (field["set"]?.members() ?? []).map {
          Override(key: $0.key, value: $0.field, locate: locate)
        }
        var entry =
          try (overrides.isEmpty ? opened[name] : nil)
          ?? reporting(at: field.place) { try open(name, overrides) }
        if overrides.isEmpty { opened[name] = entry }
        for change in overrides { try change.check(against: entry.scene) }
        entry.overrides = overrides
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

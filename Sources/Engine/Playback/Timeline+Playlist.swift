import PhaseloopBase

extension Timeline {
  package static func isPlaylist(_ root: Field) -> Bool {
    root["playlist"] != nil || (root["fade"] != nil && root["layers"] == nil)
  }

  /// Reads a playlist. An entry that `open` refuses is skipped, and noted.
  package init(playlist root: Field, open: (_ name: String, [Override]) throws -> Entry) throws {
    try root.checkVersion(newest: Self.playlistVersion)
    try root.allow(keys: [
      "version", "name", "fade", "shuffle", "overlay", "playlist", "director", "transition", "card",
    ])
    self.init(entries: [])
    fade = try root["fade"]?.number(in: 0...3600) ?? 2
    isPlaylist = true
    isDirected = try root["director"]?.bool() ?? false
    showsCard = try root["card"]?.bool() ?? false
    transition = try root["transition"]?.choice(called: "transition")
    if let field = root["shuffle"] {
      shuffle =
        field.plainNumber != nil ? try field.integer(in: 0...1_000_000_000) : try field.bool() ? 1 : nil
    }
    var opened: [String: Entry] = [:]
    for field in try root.required("playlist").elements(count: 1...Self.mostEntries) {
      do {
        try field.allow(keys: ["play", "seconds", "bars", "mood", "set", "at", "kind", "shows", "transition"])
        let name = try field.required("play").string().trimmed
        let overrides = try (field["set"]?.members() ?? []).map(Override.init(key:value:))
        var entry =
          try (overrides.isEmpty ? opened[name] : nil)
          ?? reporting(at: field.place) { try open(name, overrides) }
        if overrides.isEmpty { opened[name] = entry }
        for change in overrides { try change.check(against: entry.scene) }

        try read(field, into: &entry)
        entries.append(entry)
      } catch let problem as Problem {
        skipped.append(problem.description)
      }
    }
    for index in entries.indices.dropLast() { entries[index].playsOn = false }
    guard !entries.isEmpty else {
      throw Problem.badInput(
        "\(root.source): no entry can be played:\n" + skipped.prefix(5).joined(separator: "\n"))
    }
  }

  /// When and how an entry plays.
  private func read(_ field: Field, into entry: inout Entry) throws {
    let given = try Entry.Length(of: field) ?? entry.length
    entry.length = given ?? (isDirected ? .bars(8) : .ticks(Tick.count(in: Self.usualSeconds)))
    entry.kind = try field["kind"]?.string().trimmed.lowercased()
    entry.parts = try field["shows"].map { Set(try $0.elements().map { try $0.choice(called: "part") }) }
    entry.transition = try field["transition"]?.choice(called: "transition")
    if let mood = try field["mood"]?.choice(among: ["calm", "wild", "drop"], called: "mood") {
      entry.mood = mood == 0 ? .calm : .wild
      entry.isForDrops = mood == 2
    }
    guard let at = field["at"] else { return }
    let start = try at.seconds(in: 0...86_400)
    guard shuffle == nil else { throw at.problem("an entry of a shuffled playlist cannot have a time") }
    if let earlier = entries.last(where: { $0.start != nil })?.start, start <= earlier {
      throw at.problem("\(start.brief()) s is not after the \(earlier.brief()) s of an earlier entry")
    }
    entry.start = start
    entry.playsOn = given == nil && !isDirected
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

import PhaseloopBase

/// What the band played, with the ear's delays taken out. Ten hours of it take about 20 MB.
struct Transcript: Sendable {
  struct Entry: Sendable {
    let tick: Int32
    let stroke: Stroke

    var time: Seconds { Tick.seconds(in: Int(tick)) }
  }

  private static let lookRate: Double = Double(Tick.rate / Ear.ticksPerLook)
  /// The lead's stroke moves to a note's, which is timed more finely, if that is within this many ticks.
  private static let snap: Int32 = 5

  /// In the order of their ticks.
  private var entries: [Entry] = []
  /// For each of the ear's looks.
  private(set) var lines: [Lines] = []
  private var ticks: Int = 0

  /// Takes what `ear` has just heard.
  mutating func add(_ playing: Playing, from ear: Ear) {
    for stroke in playing.strokes {
      let delay = stroke.player == .lead ? ear.delays.lines : ear.delays.strokes
      add(stroke, at: Int32(clamping: max(0, ticks - delay)))
    }
    if ticks >= ear.delays.lines, (ticks - ear.delays.lines) % Ear.ticksPerLook == 0 {
      lines.append(playing.lines)
    }
    ticks += 1
  }

  private mutating func add(_ stroke: Stroke, at heard: Int32) {
    let nearby = entries.reversed().prefix { $0.tick >= heard - Self.snap }
    let note = nearby.last { $0.stroke.player == .note && $0.tick <= heard + Self.snap }
    let tick = stroke.player == .lead ? note?.tick ?? heard : heard
    entries.insert(Entry(tick: tick, stroke: stroke), at: entries.count - nearby.count { $0.tick > tick })
  }

  mutating func forget(first seconds: Seconds) {
    let count = min(lines.count, Int((seconds * Self.lookRate).rounded()))
    let gone = Int32(count * Ear.ticksPerLook)
    lines.removeFirst(count)
    entries = entries.filter { $0.tick >= gone }.map { Entry(tick: $0.tick - gone, stroke: $0.stroke) }
    ticks -= Int(gone)
  }

  func strokes(in ticks: Range<Int>) -> ArraySlice<Entry> {
    entries[entries.lastIndex(by: Double(ticks.lowerBound) - 0.5) { Double($0.tick) }...]
      .drop { $0.tick < ticks.lowerBound }.prefix { $0.tick < ticks.upperBound }
  }

  func strokes(from start: Seconds, to end: Seconds) -> ArraySlice<Entry> {
    strokes(in: Tick.count(in: start)..<Tick.count(in: max(start, end)))
  }

  /// The kicks and snares.
  func heavyStrokes(from start: Seconds, to end: Seconds) -> [Entry] {
    strokes(from: start, to: end).filter(\.stroke.player.isHeavy)
  }

  func lines(from start: Seconds, to end: Seconds) -> ArraySlice<Lines> {
    lines[(Int(start * Self.lookRate)..<Int(max(start, end) * Self.lookRate)).clamped(to: lines.indices)]
  }

  /// Nil if it is all silence.
  func force(from start: Seconds, to end: Seconds) -> Float? {
    let forces = lines(from: start, to: end).lazy.compactMap(\.force)
    return forces.isEmpty ? nil : Float(forces.reduce(0) { $0 + Int($1) }) / Float(255 * forces.count)
  }

  /// The strokes of some ticks, and the lines at the last of them.
  func playing(in ticks: Range<Int>) -> Playing {
    var playing = Playing(strokes: strokes(in: ticks).map(\.stroke))
    let look = ticks.upperBound / Ear.ticksPerLook
    guard lines.indices.contains(look) else { return playing }
    let time = Tick.seconds(in: ticks.upperBound)
    playing.lines = lines[look]
    playing.lines.force = force(from: time - 1.5, to: time + 3).map { UInt8($0 * 255) }
    return playing
  }
}

import PhaseloopEngine

/// A place in a take's file.
struct TakeCursor: CommandCursor {
  private var lines: LineReader
  private let overrides: [Override]
  /// Nil while the file is only being checked.
  var scope: Scope?
  private var upcoming: (tick: Int, command: Command?)?
  private var lastTick: Int = 0
  private var isAtEnd: Bool = false

  init(lines: LineReader, overrides: [Override], scope: Scope?) {
    self.lines = lines
    self.overrides = overrides
    self.scope = scope
  }

  mutating func commands(through tick: Int, into commands: inout [Command]) throws {
    while !isAtEnd {
      guard let line = try upcoming ?? nextLine() else {
        isAtEnd = true
        return
      }
      upcoming = line.tick > tick ? line : nil
      if line.tick > tick { return }
      if let command = line.command { commands.append(command) }
    }
  }

  mutating func rest() { lines.close() }

  mutating func nextLine() throws -> (tick: Int, command: Command?)? {
    guard let line = try lines.next() else { return nil }
    let tick: Int = try TakeFormat.tick(of: line)
    guard tick >= lastTick else { throw line.problem("tick \(tick) comes after tick \(lastTick)") }
    lastTick = tick
    return (tick, try TakeFormat.command(from: line, overrides: overrides, scope: &scope))
  }
}

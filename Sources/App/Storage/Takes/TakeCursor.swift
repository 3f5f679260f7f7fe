import PhaseloopBase
import PhaseloopEngine

/// A place in a take's file, after its first line.
struct TakeCursor: CommandCursor {
  /// What that line says.
  let start: SceneMixer
  let hasBeat: Bool
  /// Nil while the file is only being checked.
  var scope: Scope? = Scope()
  private var lines: LineReader
  private let overrides: [Override]
  private var upcoming: (tick: Int, command: Command?)?
  private var lastTick: Int = 0
  private var isAtEnd: Bool = false

  init(path: String, overrides: [Override]) throws {
    self.overrides = overrides
    lines = LineReader(path: path)
    guard let header = try lines.next() else {
      throw Problem.badInput("\(path): the take is empty, or cut off within its first line")
    }
    start = try TakeFormat.mixer(from: header, overrides: overrides, scope: &scope)
    hasBeat = header["beat"] != nil
  }

  mutating func commands(through tick: Int, into commands: inout [Command]) throws {
    while !isAtEnd {
      upcoming = try upcoming ?? nextLine()
      isAtEnd = upcoming == nil
      guard let line = upcoming, line.tick <= tick else { return }
      upcoming = nil
      if let command = line.command { commands.append(command) }
    }
  }

  mutating func rest() { lines.close() }

  mutating func nextLine() throws -> (tick: Int, command: Command?)? {
    guard let line = try lines.next() else { return nil }
    let tick = try line.required("tick").integer(in: TakeFormat.ticks)
    guard tick >= lastTick else { throw line.problem("tick \(tick) comes after tick \(lastTick)") }
    lastTick = tick
    return (tick, try TakeFormat.command(from: line, overrides: overrides, scope: &scope))
  }
}

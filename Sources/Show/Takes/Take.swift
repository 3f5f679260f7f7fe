import Diagnostics
import GameLoop
import JSON
import Posix
import Scene
import Sound

/// A recorded performance. It is checked whole when opened, and streamed from its file when played.
package struct Take: Sendable {
  package let start: Show
  package private(set) var ticks: Int = 0
  package private(set) var hasSound: Bool = false
  package private(set) var imagePaths: Set<String> = []
  /// No afterimage in it lasts longer.
  private(set) var longestTrails: Seconds = 0
  /// At the first command.
  let cursor: TakeCursor

  package init(path: String, overrides: [Override] = []) throws {
    var lines: LineReader = LineReader(file: try File(reading: path))
    guard let header = try lines.next() else {
      throw Problem.badInput("\(path): the take is empty, or cut off within its first line")
    }
    var scope: Scope = Scope()
    start = try TakeFormat.show(from: header, overrides: overrides, scope: &scope)
    cursor = TakeCursor(lines: lines, overrides: overrides, scope: scope)

    var addedTrails: Seconds = 0
    for stage in start.outgoing.map(\.stage) + [start.stage] { note(stage) }
    var scan: TakeCursor = cursor
    while let (tick, command) = try scan.nextLine() {
      ticks = tick
      switch command {
      case .change(let stage, _): note(stage)
      case .sound(let frame): hasSound = hasSound || !frame.samples.isEmpty
      case .offset(Dial(layer: nil, key: Scene.trails.key), let offset):
        addedTrails = max(addedTrails, offset)
      default: break
      }
      try Interrupt.check()
    }
    longestTrails = min(longestTrails + addedTrails, Scene.longestTrails)
  }

  private mutating func note(_ stage: Stage) {
    imagePaths.formUnion(stage.scene.imagePaths)
    longestTrails = max(
      longestTrails,
      stage.scene.trailReach + max(0, stage.offset(of: Dial(layer: nil, key: Scene.trails.key))))
  }
}

/// A place in a take. Copies move on independently.
struct TakeCursor: Sendable {
  private var lines: LineReader
  private let overrides: [Override]
  private var scope: Scope
  private var upcoming: (tick: Int, command: Command?)?
  private var lastTick: Int = 0
  private var isAtEnd: Bool = false

  fileprivate init(lines: LineReader, overrides: [Override], scope: Scope) {
    (self.lines, self.overrides, self.scope) = (lines, overrides, scope)
  }

  /// Appends the commands that come before `tick`.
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

  fileprivate mutating func nextLine() throws -> (tick: Int, command: Command?)? {
    guard let line = try lines.next() else { return nil }
    let tick: Int = try TakeFormat.tick(of: line)
    guard tick >= lastTick else { throw line.problem("tick \(tick) comes after tick \(lastTick)") }
    lastTick = tick
    return (tick, try TakeFormat.command(from: line, overrides: overrides, scope: &scope))
  }
}

private struct LineReader: Sendable {
  let file: File
  private var buffer: [UInt8] = []
  private var start: Int = 0
  private var fileOffset: Int = 0
  private var lineNumber: Int = 0

  init(file: File) { self.file = file }

  /// A last line that was cut off is not an error, only the end.
  mutating func next() throws -> Field? {
    var searched: Int = start
    while true {
      if let end = buffer[searched...].firstIndex(of: 0x0A) {
        let line: ArraySlice<UInt8> = buffer[start..<end]
        (start, searched, lineNumber) = (end + 1, end + 1, lineNumber + 1)
        if line.allSatisfy({ $0 <= 0x20 }) { continue }
        return try parse(line)
      }
      buffer.removeFirst(start)
      (start, searched) = (0, buffer.count)
      guard buffer.count <= TakeFormat.longestLine else {
        throw Problem.badInput("\(file.name):\(lineNumber + 1): the line is longer than the limit of 24 MB")
      }
      let more: [UInt8] = try file.read(upTo: 1 << 16, at: fileOffset)
      fileOffset += more.count
      buffer += more
      if more.isEmpty {
        start = buffer.count
        return try? parse(buffer[...])
      }
    }
  }

  private func parse(_ line: ArraySlice<UInt8>) throws -> Field {
    try Field(
      parsing: Array(line.dropFirst(line.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)), source: file.name,
      firstLine: lineNumber)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

extension Take {
  /// Checks the whole file. It is then streamed from there whenever it is played.
  init(path: String, overrides: [Override]) throws {
    var (start, hasBeat, cursor) = try Self.begin(path: path, overrides: overrides)
    self.init(start: start, hasBeat: hasBeat, cursor: cursor)
    cursor.scope = nil
    while let (tick, command) = try cursor.nextLine() {
      note(command, at: tick)
      try Interrupt.check()
    }
    isPrivate = hasSound && FileStatus(path)?.isPrivate == true
  }

  /// Reads the first line.
  static func begin(path: String, overrides: [Override]) throws -> (
    start: SceneMixer, hasBeat: Bool, cursor: TakeCursor
  ) {
    var lines = LineReader(path: path)
    guard let header = try lines.next() else {
      throw Problem.badInput("\(path): the take is empty, or cut off within its first line")
    }
    var scope: Scope? = Scope()
    let start = try TakeFormat.mixer(from: header, overrides: overrides, scope: &scope)
    return (start, header["beat"] != nil, TakeCursor(lines: lines, overrides: overrides, scope: scope))
  }

  /// By its suffix, or else by how it starts. A pipe can be read only once, so it is not looked into.
  static func isTake(_ path: String) throws -> Bool {
    if Path.suffix(of: path) == "take" { return true }
    guard FileStatus(path)?.isRegular == true else { return false }
    let words = try File(reading: path).read(upTo: 24).split(separator: UInt8(ascii: "\""))
    return words.contains(ArraySlice("take".utf8))
  }
}

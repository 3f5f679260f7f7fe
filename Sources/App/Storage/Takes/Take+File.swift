import PhaseloopEngine
import PhaseloopPosix

extension Take {
  /// Checks the whole file. It is then streamed from there whenever it is played.
  init(path: String, overrides: [Override]) throws {
    var cursor = try TakeCursor(path: path, overrides: overrides)
    self.init(start: cursor.start, hasBeat: cursor.hasBeat, cursor: cursor)
    cursor.scope = nil
    while let (tick, command) = try cursor.nextLine() {
      note(command, at: tick)
      try Interrupt.check()
    }
    isPrivate = hasSound && FileStatus(path)?.isPrivate == true
  }

  /// By its suffix, or else by how it starts. A pipe can be read only once, so it is not looked into.
  static func isTake(_ path: String) throws -> Bool {
    if Path.suffix(of: path) == "take" { return true }
    guard FileStatus(path)?.isRegular == true else { return false }
    let start = String(decoding: try File(reading: path).read(upTo: 40), as: UTF8.self)
    return start.contains(/^\W*("version"[^"]*)?"take"/)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage

/// Prints what a director would know of a song.
func sections(_ invocation: Invocation) throws {
  let path = invocation.operands[0]
  guard !SongList.holdsSeveral(path) else {
    throw Problem.badInput("\(path): give one sound file, and not a folder or a list")
  }
  let song = try survey(path).song
  let rows = song.sections.enumerated().map { (index: Int, section: SongMap.Section) in
    section.start.minutesAndTenths.padded(toLeft: 8) + "\(section.bars)".padded(toLeft: 6)
      + Double(section.strength).fixed(2).padded(toLeft: 10)
      + Double(song.force(ofSection: index)).fixed(2).padded(toLeft: 7) + (section.isDrop ? "  drop\n" : "\n")
  }
  let tempo = song.hasPulse ? "\(song.bpm.fixed(1)) bpm" : "no steady beat; bars are counted at 120 bpm"
  try File.standardOutput.write("tempo: \(tempo)\n   start  bars  strength  force\n" + rows.joined())
}

extension Seconds {
  /// As in 1:20.5.
  var minutesAndTenths: String {
    let tenths = Int(self * 10 + 0.5)
    return "\((tenths / 10).minutesAndSeconds).\(tenths % 10)"
  }
}

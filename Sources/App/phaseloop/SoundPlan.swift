import PhaseloopBase
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage

/// What a command line says of sound.
struct SoundPlan {
  /// The operand that is not music.
  let scene: String?
  /// A device, or the first of the music's paths.
  let source: String?
  let songs: SongList?
  /// Whether there is music and no scene, so that the demo plays.
  let isMusicInput: Bool

  init(_ invocation: Invocation, library: Library) throws {
    let music = invocation.operands.filter(library.isMusic)
    // With album/*, the shell also names the cover and the lyrics.
    let strays = invocation.operands.filter {
      !music.isEmpty && Path.exists($0) && !library.isMusic($0)
        && !["json", "take", ""].contains(Path.suffix(of: $0))
    }
    for stray in strays { report("skipping \(stray), which is not music") }
    let operands = invocation.operands.filter { !strays.contains($0) }
    guard music.count == operands.count || operands.count == 1 else {
      let hint = music.isEmpty ? "" : "; to play a scene with music, write --audio before the music"
      throw Problem.badInput(
        "\(quoted(operands[1])) is one word too many\(hint); usage: \(invocation.verb.usage)")
    }
    guard music.isEmpty || !invocation.has(.audio) else {
      throw Problem.badInput("\(music[0]): is the sound already; leave out --audio, or name a scene")
    }
    let given = invocation.text(.audio).flatMap { $0.matches("none") ? nil : $0 }
    guard given.map(SoundChoice.init) != .program("") else {
      throw Problem.badInput("--audio app: needs a program's name after it; see `phaseloop list audio`")
    }
    let paths = music + [given].compactMap(\.self).filter(Self.isPath)
    source = paths.first ?? given
    songs = paths.isEmpty ? nil : try SongList(paths)
    isMusicInput = songs != nil && music.count == operands.count
    scene = music.isEmpty ? operands.first : nil
  }

  /// If there is something by that name, or the name looks like a file's. Otherwise it is a device.
  private static func isPath(_ source: String) -> Bool {
    guard source != "mic", source != "system" else { return false }
    guard SoundChoice(source).program == nil else { return Path.exists(source) }
    return Path.exists(source) || Path.exists(Path.folder(of: source)) && source.contains("/")
      || SongList.takes(source) || source == "-"
  }
}

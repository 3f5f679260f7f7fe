import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage

/// Prints the show that a director makes of some music, as a playlist.
func direct(_ invocation: Invocation) throws {
  let artwork = Artwork()
  let library = try invocation.library(checkingWith: artwork)
  let show = try ShowInput(invocation, library: library)
  guard !show.songs.isEmpty else {
    throw Problem.badInput("\(invocation.operands[0]): is not music; name a song, or add --audio FILE")
  }
  guard show.timeline.isDirected else {
    throw Problem.badInput(
      "\(invocation.operands[0]): has no director; it must be a playlist with \"director\": true")
  }
  try File.standardOutput.write(
    show.playback(of: try show.listen(with: artwork)).timeline.script(naming: library.lastingName))
}

import PhaseloopArtwork
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage

/// Makes a scene of the functions, and plays or renders it as any other.
func plot(_ invocation: Invocation) throws {
  let name = Library.plotName
  let plot = try Plot(invocation.operands, range: invocation.text(.range))
  for warning in plot.warnings { warn(warning) }
  let text = plot.json.pretty
  guard let output = invocation.text(.output) else {
    return try play(try invocation.handed(to: .play, operand: name), plot: text)
  }
  guard Path.suffix(of: output) == "json" else {
    return try render(try invocation.handed(to: .render, operand: name), plot: text)
  }
  let scene = try invocation.library(checkingWith: Artwork(), plot: text).openOperand(name).first.scene
  try PendingFile.write(Array(scene.json.pretty.utf8), to: output, overwrite: invocation.has(.force))
}

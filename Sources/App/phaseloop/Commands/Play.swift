import Controls
import Diagnostics
import Drawing
import GameLoop
import HUD
import JSON
import Options
import Posix
import SDL
import Show
import Sound

/// Where SDL's community list of pad mappings is looked for.
var padMappingFiles: [String] {
  [UserFolder.data, UserFolder.settings, "."].map { $0 + "/gamecontrollerdb.txt" }
}

/// Opens the window. Everything that can be refused is checked before it appears.
func play(_ invocation: Invocation) throws {
  let workshop = try Workshop(invocation)
  let size: PixelSize = try invocation.size() ?? PixelSize(width: 1280, height: 720)
  let display: Int = try invocation.integer(.display, in: 0...255) ?? 0
  let quitAfter: Seconds? = try invocation.number(.quitAfter, in: 0...1e12)
  var timeline: Timeline = try workshop.open(
    invocation.operands.first ?? (invocation.has(.demo) ? Library.demoName : "siri"))
  if invocation.has(.demo), timeline.length == nil {
    timeline = timeline.followed(by: try workshop.library.open(Library.demoName))
  }
  let bindings: Bindings = try readSettings()
  try checkFilesDiffer(invocation)
  let saveFile: SaveFile? = try invocation.text(.save).map { try SaveFile(path: $0, playing: timeline) }
  if let path = invocation.text(.stats) { try PendingFile.check(target: path, overwrite: true) }
  if let path = invocation.text(.record) {
    try PendingFile.check(target: path, overwrite: invocation.has(.force))
  }
  let sound: (any AudioSource)? = try invocation.text(.audio).map(liveSound)

  let video = try Video()
  guard display < video.displays.count else {
    throw Problem.badInput(
      "--display \(display): there are only displays 0 to \(video.displays.count - 1); see `phaseloop list displays`"
    )
  }
  let live = LivePlayer(
    timeline, sound: sound, workshop: workshop, bindings: bindings, speaksUp: !invocation.has(.noHUD))
  let window = try Window(
    on: video, display: display, size: size, isFullscreen: invocation.has(.fullscreen))
  if let path = invocation.text(.record) {
    try live.recorder.start(path: path, from: live.mixer, overwrite: invocation.has(.force))
  }
  let loop = WindowLoop(window: window, live: live, bindings: bindings, pool: workshop.pool)

  // Whatever fails, the rest of what the user made is still written.
  let steps: [() throws -> Void] = [
    { try loop.run(quitAfter: quitAfter) },
    { try live.recorder.stop() },
    { try saveFile?.write(from: live) },
    { try write(loop.statistics.json(ticks: live.ticks), to: invocation.text(.stats)) },
    { try live.recorder.finishLoops(whileWaiting: window.hide) },
  ]
  let failures: [any Error] = steps.compactMap { (step: () throws -> Void) in
    if case .failure(let error) = Result(catching: step) { error } else { nil }
  }
  for error in failures.dropLast() { report("\(error)") }
  if let error = failures.last ?? live.recorder.failure { throw error }
}

/// Only `--save` may write to the file that is played.
private func checkFilesDiffer(_ invocation: Invocation) throws {
  let input: String? = invocation.operands.first.flatMap { Path.exists($0) ? $0 : nil }
  let sound: String? = invocation.text(.audio).flatMap { Path.exists($0) ? $0 : nil }
  var earlier: [String?] = [sound]
  for flag: Flag in [.save, .record, .stats] {
    guard let path = invocation.text(flag) else { continue }
    let others: [String] = (earlier + [flag == .save ? nil : input]).compactMap(\.self)
    guard !others.contains(where: { Path.isSame($0, path) }) else {
      throw Problem.badInput(
        "--\(flag.name) \(path): that file has another use in this command; name a new one")
    }
    earlier.append(path)
  }
}

private func write(_ json: JSON, to path: String?) throws {
  if let path { try PendingFile.write(Array(json.pretty.utf8), to: path, overwrite: true) }
}

private func readSettings() throws -> Bindings {
  let path: String = UserFolder.settings + "/settings.json"
  guard Path.exists(path) else { return Bindings() }
  return try Bindings(
    reading: try Field(parsing: try TextFile.read(path), source: path), keyNames: Event.keyNames)
}

/// A file if there is one by that name, or the name looks like one; otherwise a device.
private func liveSound(_ source: String) throws -> any AudioSource {
  let isFile: Bool =
    FileStatus(source)?.isFolder == false || Path.exists(Path.folder(of: source)) && source.contains("/")
    || SoundFile.suffixes.contains(Path.suffix(of: source))
  return isFile && source != "mic" && source != "system"
    ? try FileSource(path: source) : CaptureSource(source: source)
}

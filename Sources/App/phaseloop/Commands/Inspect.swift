import PhaseloopArtwork
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopMIDI
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopSound
import PhaseloopStorage
import PhaseloopWindow

// The commands that only read and print.

func list(_ invocation: Invocation) throws {
  let rows: [[String]]
  switch try choose(invocation.operands.first ?? "scenes", among: Verb.lists) {
  case "displays":
    rows = try Video().displays.enumerated().map {
      [$1.name, "--display \($0)", "\($1.size)"] + ($1.refreshRate > 0 ? ["\($1.refreshRate) Hz"] : [])
    }
  case "audio":
    let sources = ServerConnection.sources() ?? (try? AudioSystem())?.microphones ?? []
    rows =
      sources.filter { $0.stream == nil }.map { (source: SoundSource) in
        [source.name] + [SoundChoice.mic, .system].filter { sources.chosen(by: $0) == [source] }.map(\.word)
      } + sources.programs.map { [SoundChoice.program($0).word] }
  case "midi": rows = try MIDIInput.deviceNames().map { [$0] }
  case "takes": rows = UserFolder.standard.files(on: .takes).map { [Path.stem(of: $0)] }
  case "pads":
    rows = try Gamepads(mappingFiles: WindowLoop.padMappingFiles).attached.map {
      [$0.name, $0.isMapped ? "mapped" : "no mapping"]
    }
  default:
    rows =
      try BuiltIn.sceneNames.map {
        [$0, try Library().builtIn.open($0).entries[0].scene.name ?? ""]
      } + UserFolder.standard.files(on: .scenes).map { [Path.stem(of: $0), "saved"] }
  }
  if rows.isEmpty { report("none found") }
  try File.standardOutput.write(rows.map { $0.map { $0.inert() }.joined(separator: "\t") + "\n" }.joined())
}

func show(_ invocation: Invocation) throws {
  try File.standardOutput.write(try Origin(invocation.operands[0], saved: .standard).text())
}

func check(_ invocation: Invocation) throws {
  let library = try invocation.library(checkingWith: Artwork())
  var failures: Int = 0
  for input in invocation.operands {
    do {
      let timeline: Timeline = try library.open(input)
      guard timeline.skipped.isEmpty else {
        throw Problem.badInput(timeline.skipped.joined(separator: "\nphaseloop: "))
      }
      for entry in (timeline.entries + timeline.overlays).unique(by: \.name) where entry.take == nil {
        for warning in entry.scene.warnings { warn("\(entry.name): \(warning)") }
      }
      try File.standardOutput.write("\(input.inert()): ok, \(summary(of: timeline))\n")
    } catch let problem as Problem where problem.kind == .badInput && invocation.operands.count > 1 {
      report(problem.description)
      failures += 1
    }
  }
  guard failures == 0 else {
    throw Problem.badInput("\(failures) of \(invocation.operands.count) files cannot be used")
  }
}

func generate(_ invocation: Invocation) throws {
  let text: String =
    switch try choose(invocation.operands[0], among: Verb.documents) {
    case "schema": Schema.json.pretty
    case "keys": KeyReference.markdown
    case "man": Manual.manPage
    case "bash": Completions.bash
    case "zsh": Completions.zsh
    default: Completions.fish
    }
  try File.standardOutput.write(text)
}

private func summary(of timeline: Timeline) -> String {
  guard let length = timeline.length else {
    let count: Int = timeline.entries[0].scene.layers.count
    return "a scene of \(count) layer\(count == 1 ? "" : "s")"
  }
  return "a \(timeline.isPlaylist ? "playlist" : "take") of \(length.brief(4)) s"
    + (timeline.hasSound ? " with sound" : "")
}

private func choose(_ word: String, among choices: [String]) throws -> String {
  guard let choice = choices.first(where: word.matches) else {
    throw Problem.badInput("there is no \(quoted(word))" + suggestion(for: word, among: choices))
  }
  return choice
}

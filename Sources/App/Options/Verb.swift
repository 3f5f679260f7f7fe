/// What the program is asked to do. With no verb, it opens the window.
package enum Verb: String, CaseIterable, Sendable {
  case play = ""
  case render, direct, plot, sections, list, show, check, bench, generate

  package static let lists: [String] = ["scenes", "takes", "displays", "audio", "pads", "midi"]
  package static let documents: [String] = ["schema", "keys", "man", "bash", "zsh", "fish"]

  /// Its operands as the help shows them, how many it takes, and what it does.
  var form: (operands: String, count: ClosedRange<Int>, summary: String) {
    switch self {
    case .play: ("[INPUT | MUSIC...] [options]", 0...Int.max, "open the visualizer")
    case .render: ("INPUT | MUSIC... -o OUT [options]", 1...Int.max, "draw to a file, with no window")
    case .direct: ("MUSIC... [options]", 1...Int.max, "print the show for some music, as a playlist to edit")
    case .plot: ("FUNCTION... [options]", 1...Int.max, "show functions of x with axes, or with -o write them")
    case .sections: ("FILE", 1...1, "print the tempo and the sections of a sound file")
    case .list: ("[\(Self.lists.joined(separator: "|"))]", 0...1, "list what can be played, and the devices")
    case .show: ("NAME", 1...1, "print a built-in scene, to start your own from")
    case .check: ("FILE...", 1...Int.max, "read and validate scenes, playlists and takes")
    case .bench: ("[INPUT...] [options]", 0...Int.max, "time each stage of a frame")
    case .generate:
      (Self.documents.joined(separator: "|"), 1...1, "print the scene schema, the manual or completions")
    }
  }

  package var flags: [Flag] { flagGroups.flatMap(\.flags) }

  /// As the help shows them, the common ones first.
  var flagGroups: [(title: String, flags: [Flag])] {
    switch self {
    case .play:
      [
        ("The window", [.demo, .fullscreen, .audio, .jam, .size, .set, .record, .save]),
        ("Sound and words", [.delay, .gain, .bpm, .noLookahead, .overlay, .captions]),
        ("The director", Self.directorFlags),
        (
          "Beside other programs",
          [.stream, .transparentWindow, .onTop, .wallpaper, .kiosk, .display, .midi, .osc, .noHUD]
        ),
        (
          "Speed, and the rest",
          [
            .renderer, .fpsCap, .fullResolution, .threads, .stats, .quitAfter, .allowFlashes, .force, .help,
            .version,
          ]
        ),
      ]
    case .render:
      [
        ("Render", [.output, .size, .duration, .loop, .audioFile, .at, .fps, .set, .force]),
        ("Render: the picture", [.transparent, .overlay, .captions, .fade, .shutter, .codec, .maxSize]),
        ("Render: the show", [.sheet] + Self.directorFlags),
        (
          "Render: the rest",
          [.bpm, .bars, .gain, .noLookahead, .allowFlashes, .renderer, .threads, .progress, .help]
        ),
      ]
    case .direct: [("Direct", Self.directorFlags + [.set, .audioFile, .help])]
    case .plot:
      // With -o it takes those of render, and without it those of the window.
      [("Plot", [.range])] + Verb.render.flagGroups
        + Verb.play.flagGroups.map { (title: String, flags: [Flag]) in
          (title, flags.filter { (flag: Flag) in !Verb.render.flags.contains { $0.name == flag.name } })
        }
    case .bench: [("Options", [.size, .frames, .at, .set, .renderer, .threads, .json, .help])]
    case .sections, .list, .show, .check, .generate: [("Options", [.help])]
    }
  }

  private static let directorFlags: [Flag] = [.mood, .ground, .without, .seed]

  package var usage: String { "\(command) \(form.operands)" }

  var command: String { self == .play ? "phaseloop" : "phaseloop \(rawValue)" }
}

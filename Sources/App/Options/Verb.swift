/// What the program is asked to do. With no verb, it opens the window.
package enum Verb: String, CaseIterable, Sendable {
  case play = ""
  case render, direct, plot, sections, list, show, check, bench, generate

  package static let lists: [String] = ["scenes", "takes", "displays", "audio", "pads", "midi"]
  package static let documents: [String] = ["schema", "keys", "man", "bash", "zsh", "fish"]

  var operands: String {
    switch self {
    case .play: "[INPUT | MUSIC...] [options]"
    case .render: "INPUT | MUSIC... -o OUT [options]"
    case .direct: "MUSIC... [options]"
    case .plot: "FUNCTION... [options]"
    case .sections: "FILE"
    case .list: "[\(Self.lists.joined(separator: "|"))]"
    case .show: "NAME"
    case .check: "FILE..."
    case .bench: "[INPUT...] [options]"
    case .generate: Self.documents.joined(separator: "|")
    }
  }

  var operandCount: ClosedRange<Int> {
    switch self {
    case .list: 0...1
    case .sections, .show, .generate: 1...1
    case .render, .direct, .check, .plot: 1...Int.max
    case .play, .bench: 0...Int.max
    }
  }

  var summary: String {
    switch self {
    case .play: "open the visualizer"
    case .render: "draw to a file, with no window"
    case .direct: "print the show for some music, as a playlist to edit"
    case .plot: "show functions of x with axes, or with -o write them"
    case .sections: "print the tempo and the sections of a sound file"
    case .list: "list what can be played, and the devices"
    case .show: "print a built-in scene, to start your own from"
    case .check: "read and validate scenes, playlists and takes"
    case .bench: "time each stage of a frame"
    case .generate: "print the scene schema, the manual or completions"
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

  package var usage: String { "\(command) \(operands)" }

  var command: String { self == .play ? "phaseloop" : "phaseloop \(rawValue)" }
}

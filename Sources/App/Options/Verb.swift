/// What the program is asked to do. With no verb, it opens the window.
package enum Verb: String, CaseIterable, Sendable {
  case play = ""
  case render, plot, sections, list, show, check, bench, generate

  package static let lists: [String] = ["scenes", "takes", "displays", "audio", "pads", "midi"]
  package static let documents: [String] = ["schema", "keys", "man", "bash", "zsh", "fish"]

  var operands: String {
    switch self {
    case .play: "[INPUT | MUSIC...] [options]"
    case .render: "INPUT -o OUT [options]"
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
    case .render, .show, .generate: 1...1
    case .sections: 0...1
    case .check: 1...Int.max
    case .play, .bench, .plot: 0...Int.max
    }
  }

  var summary: String {
    switch self {
    case .play: "open the visualizer"
    case .render: "draw to a file, with no window"
    case .plot: "show functions of x with axes, or with -o write them"
    case .sections: "print the tempo and the sections of a sound file"
    case .list: "list what can be played, and the devices"
    case .show: "print a built-in scene, to start your own from"
    case .check: "read and validate scenes, playlists and takes"
    case .bench: "time each stage of a frame"
    case .generate: "print the scene schema, the manual or completions"
    }
  }

  package var flags: [Flag] {
    switch self {
    case .play:
      [
        .fullscreen, .kiosk, .display, .size, .fpsCap, .fullResolution, .demo, .jam, .overlay, .midi, .osc,
        .audio,
        .delay, .noLookahead, .seed, .captions, .gain,
        .bpm,
        .record, .force, .save, .set, .noHUD,
        .quitAfter,
        .stats, .renderer, .threads, .help, .version,
      ]
    case .render:
      [
        .output, .size, .fps, .at, .duration, .progress, .fade, .loop, .shutter, .bpm, .bars, .transparent,
        .codec,
        .maxSize,
        .overlay,
        .audioFile, .noLookahead, .seed, .captions,
        .gain,
        .force, .set, .renderer, .threads, .help,
      ]
    case .plot:
      // With -o it takes those of render, and without it those of the window.
      [.range] + Verb.render.flags
        + Verb.play.flags.filter { (flag: Flag) in !Verb.render.flags.contains { $0.name == flag.name } }
    case .bench: [.size, .frames, .at, .set, .renderer, .threads, .json, .help]
    case .sections, .list, .show, .check, .generate: [.help]
    }
  }

  var command: String { self == .play ? "phaseloop" : "phaseloop \(rawValue)" }
}

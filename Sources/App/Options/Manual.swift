import PhaseloopBase

/// `--help` and the man page.
package enum Manual {
  package static let version: String = "1.0.0"

  private static let tagline: String =
    "a wave visualizer to play with a gamepad, and to record as loops with no seam"
  private static let input: String =
    "INPUT is a built-in or saved name, or a scene, playlist or take file. The window's default is siri.\n"
    + "MUSIC is a sound file, a folder or an .m3u."
  private static let examples: KeyValuePairs<String, String> = [
    "phaseloop --demo --fullscreen": "tour the scenes; H shows the controls",
    "phaseloop bloom --audio system": "dance to what the speakers play",
    "phaseloop render siri --loop -o siri.mp4": "a ten-second loop",
    "phaseloop plot 'a sin(kx - t)'": "a function, with its letters on the sticks",
    "phaseloop show ring > mine.json": "start a scene of your own",
  ]

  package static func help(for verb: Verb) -> String {
    let usage: [String] = (verb == .play ? Verb.allCases : [verb]).map {
      row($0.usage, $0.form.summary, width: 44)
    }
    var sections: [String] = ["Usage:\n" + usage.joined()]
    if verb == .play { sections.insert("phaseloop: \(tagline)\n", at: 0) }
    if verb == .play || verb == .render { sections.append(input + "\n") }
    if verb == .play {
      sections.append("Examples:\n" + examples.map { row($0.key, $0.value, width: 44) }.joined())
    }
    for (title, flags) in verb.flagGroups + (verb == .play ? Verb.render.flagGroups : []) where !flags.isEmpty
    {
      sections.append(title + ":\n" + flags.map { row($0.synopsis, $0.help, width: 25) }.joined())
    }
    return sections.joined(separator: "\n")
  }

  package static var manPage: String {
    func item(_ term: String, _ meaning: String) -> String { ".TP\n.B \(roff(term))\n\(roff(meaning))\n" }
    let options: [String] = Verb.allCases.filter { $0.flags.count > 1 }.map { (verb: Verb) in
      ".SS \(verb.command)\n" + verb.flags.map { item($0.synopsis, $0.help) }.joined()
    }
    let sections: KeyValuePairs<String, String> = [
      "NAME": "phaseloop \\- \(tagline)\n",
      "SYNOPSIS": Verb.allCases.map { item($0.usage, $0.form.summary) }.joined(),
      "DESCRIPTION": roff(input) + "\nIn the window, H or the pad's Back button shows the controls.\n",
      "OPTIONS": options.joined(),
      "EXAMPLES": examples.map { item($0.key, $0.value) }.joined(),
      "FILES": item("$XDG_DATA_HOME/phaseloop", "scenes, takes, pictures and loops saved from the window")
        + item("$XDG_CONFIG_HOME/phaseloop", "settings.json, and pad mappings in gamecontrollerdb.txt"),
      "ENVIRONMENT": item("PHASELOOP_FONT", "the font file for text that names none")
        + item("PHASELOOP_GL", "3.3 or es: the only OpenGL to try, even on a software driver")
        + item("PHASELOOP_PORTABLE", "if set, AVX2 is not used"),
      "EXIT STATUS": "0 on success, 2 for a wrong call or bad input, and 1 for any other failure.\n",
    ]
    return ".TH PHASELOOP 1 \"\" \"phaseloop \(version)\"\n"
      + sections.map { ".SH \($0.key)\n\($0.value)" }.joined()
  }

  private static func row(_ term: String, _ meaning: String, width: Int) -> String {
    "  " + (term.count < width ? term.padded(toRight: width) : term + "\n  " + "".padded(toRight: width))
      + meaning + "\n"
  }

  private static func roff(_ text: String) -> String { "\\&" + text.replacing("-", with: "\\-") }
}

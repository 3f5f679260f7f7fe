import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

extension Captions {
  private static let mostWarnings: Int = 10

  /// Reads SRT, WebVTT or LRC. The content says which. `warn` is told of each cue that has to be skipped.
  package init(path: String, warn: (String) -> Void) throws {
    try self.init(text: String(decoding: try TextFile.read(path), as: UTF8.self), source: path, warn: warn)
  }

  init(text: String, source path: String, warn: (String) -> Void) throws {
    let found =
      WebVTT.reads(text)
      ? WebVTT.cues(in: text) : LyricsReader.reads(text) ? LyricsReader.cues(in: text) : SubRip.cues(in: text)
    guard !found.cues.isEmpty else {
      let isLyrics = Path.suffix(of: path) == "lrc"
      let usual = found.remarks.first?.text ?? "there are no captions in it"
      throw Problem.badInput(isLyrics ? "no line has a time such as [01:02.50]" : usual).at(
        "\(path):\(found.remarks.first?.line ?? 1)")
    }
    for remark in found.remarks.prefix(Self.mostWarnings) {
      warn("\(path):\(remark.line): \(remark.text)\(remark.skips ? "; it is skipped" : "")")
    }
    if case let more = found.remarks.count - Self.mostWarnings, more > 0 {
      warn("\(path): and \(more) more like those")
    }
    self.init(found.cues.filter { !$0.text.isEmpty })
  }
}

/// The cues of a file, and what was wrong in it.
struct FoundCues {
  var cues: [Captions.Cue] = []
  var remarks: [(line: Int, text: String, skips: Bool)] = []

  /// `line` is that of its times. `words` takes the markup out of its text.
  mutating func add(from start: Seconds, to end: Seconds, text: String, line: Int, words: (String) -> String)
  {
    guard start <= end else { return skip(line, "this caption ends before it starts") }
    guard text.utf8.count <= Captions.longestCue else {
      return skip(line, "this caption is longer than the limit of \(Captions.longestCue) bytes")
    }
    let lines = words(text).unicodeScalars.split(separator: "\n").map {
      $0.split { $0 == " " || $0 == "\t" }.map(String.init).joined(separator: " ")
    }
    cues.append(Captions.Cue(times: start..<end, text: lines.filter { !$0.isEmpty }.joined(separator: "\n")))
  }

  mutating func skip(_ text: String, at line: Int, expecting example: String) {
    skip(line, "expected a caption's times, as in \(example), not \(quoted(text))")
  }

  mutating func skip(_ line: Int, _ reason: String) { remarks.append((line, reason, true)) }
}

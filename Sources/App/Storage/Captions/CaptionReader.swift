import PhaseloopBase
import PhaseloopEngine

extension Captions {
  /// Reads SRT, WebVTT or LRC. The content says which.
  package init(path: String) throws {
    let text = String(decoding: try TextFile.read(path), as: UTF8.self)
    guard !LyricsReader.reads(text) else {
      self.init(try LyricsReader.cues(in: text, source: path))
      return
    }
    var reader = CaptionReader(text)
    do {
      self.init(try reader.cues())
    } catch let problem as Problem {
      throw problem.at("\(path):\(reader.lineNumber)")
    }
  }
}

private struct CaptionReader {
  private enum Place { case between, cue, comment }

  private(set) var lineNumber: Int = 1
  private let lines: [String]
  private let isWebVTT: Bool
  private var place: Place = .between
  private var found: [Captions.Cue] = []

  init(_ text: String) {
    // Converting a Windows file once too often doubles its carriage returns.
    let isLineEnd: (Character) -> Bool =
      text.utf8.contains(0x0A) ? { $0 == "\n" || $0 == "\r\n" } : { $0 == "\r" }
    // Files that were joined have a byte-order mark in the middle.
    lines = text.split(omittingEmptySubsequences: false, whereSeparator: isLineEnd).map {
      $0.drop { $0 == "\u{FEFF}" }.trimmed
    }
    isWebVTT = lines.first { !$0.isEmpty }?.uppercased().hasPrefix("WEBVTT") == true
  }

  mutating func cues() throws -> [Captions.Cue] {
    for index in lines.indices {
      lineNumber = index + 1
      try read(lines[index], before: lines[(index + 1)...])
    }
    guard isWebVTT || !found.isEmpty else { throw Problem.badInput("there are no captions in it") }
    return found.map { Captions.Cue(times: $0.times, text: $0.text.withoutCaptionMarkup) }.filter {
      !$0.text.isEmpty
    }
  }

  private mutating func read(_ line: String, before rest: ArraySlice<String>) throws {
    guard !line.isEmpty else {
      // Automatic captions start a cue with a line that has only a space.
      if place != .cue || found.last?.text.isEmpty == false || rest.first?.isEmpty != false {
        place = .between
      }
      return
    }
    if Self.looksLikeTimes(line), place == .between || line.mentions("-->") {
      found.append(Captions.Cue(times: try Self.times(line), text: ""))
      place = .cue
      return
    }
    let isNumber = line.allSatisfy(\.isNumber)
    let precedesTimes = rest.first.map(Self.looksLikeTimes) == true
    switch place {
    case .comment: break
    case .cue: if !(precedesTimes && (isNumber || lines[lineNumber - 2].isEmpty)) { try add(line) }
    case .between
    where isWebVTT && ["WEBVTT", "NOTE", "STYLE", "REGION"].contains(where: line.uppercased().hasPrefix):
      place = .comment
    case .between where precedesTimes: break
    case .between where isNumber && rest.first(where: { !$0.isEmpty }).map(Self.looksLikeTimes) == true: break
    // In SRT, people leave empty lines within a caption.
    case .between where !isWebVTT && !isNumber && !found.isEmpty:
      place = .cue
      try add(line)
    case .between:
      let isNamed = isNumber && rest.first?.isEmpty == false
      if isNamed { lineNumber += 1 }
      throw Self.notTimes(isNamed ? rest.first ?? "" : line)
    }
  }

  private mutating func add(_ line: String) throws {
    found[found.count - 1].text += line + "\n"
    guard found[found.count - 1].text.utf8.count <= Captions.longestCue else {
      throw Problem.badInput("this caption is longer than the limit of \(Captions.longestCue) bytes")
    }
  }

  private static func looksLikeTimes(_ line: String) -> Bool {
    let start = line.prefix { $0.isNumber || "-:,.".contains($0) }
    return start.contains(":") && start.first != ":" && (line.mentions("->") || start.count >= 9)
  }

  /// Whatever follows the second time is a setting, which is not used.
  private static func times(_ line: String) throws -> Range<Seconds> {
    let halves = line.split(separator: "-->")
    let times = halves.compactMap { (half: Substring) in
      let word = half.split(whereSeparator: \.isWhitespace).first ?? ""
      return word.contains(":") ? Double(time: String(word.map { $0 == "," ? "." : $0 })) : nil
    }
    guard halves.count == 2, times.count == 2 else { throw notTimes(line) }
    guard times[0] <= times[1] else { throw Problem.badInput("this caption ends before it starts") }
    return times[0]..<times[1]
  }

  private static func notTimes(_ line: String) -> Problem {
    .badInput("expected a caption's times, as in 00:01:02,500 --> 00:01:04,000, not \(quoted(line))")
  }
}

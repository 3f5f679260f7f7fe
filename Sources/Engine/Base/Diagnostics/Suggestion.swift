/// The end of a message about an unknown name: the name probably meant, or else the choices.
package func suggestion(for name: String, among choices: [String]) -> String {
  let typed: [UInt8] = Array(name.lowercased().utf8.prefix(64))
  let ranked: [(choice: String, distance: Int)] = choices.map { (choice: String) in
    let known: [UInt8] = Array(choice.lowercased().utf8)
    let isPart: Bool =
      typed.count >= 3 && (known.starts(with: typed) || known.reversed().starts(with: typed.reversed()))
    return (choice, isPart ? 1 : editDistance(typed, known))
  }
  if let best = ranked.min(by: { ($0.distance, $0.choice.count) < ($1.distance, $1.choice.count) }),
    best.distance <= (typed.count + 1) / 3
  {
    return "; did you mean \(quoted(best.choice))?"
  }
  return choices.isEmpty || choices.count > 48 ? "" : "; the choices are \(choices.joined(separator: ", "))"
}

/// A user's text, in quotes, cut short and without the control characters that could drive a terminal.
package func quoted(_ text: some StringProtocol) -> String {
  let shown = String(String.UnicodeScalarView(text.unicodeScalars.prefix(60))).inert()
  return "\"" + shown + (text.unicodeScalars.dropFirst(60).isEmpty ? "\"" : "…\"")
}

/// How many insertions, deletions, replacements and swaps of neighbours turn one word into the other.
private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var older: [Int] = []
  var previous: [Int] = Array(0...second.count)
  for i in first.indices {
    var row: [Int] = [i + 1]
    for j in second.indices {
      var cost: Int = min(previous[j + 1] + 1, row[j] + 1, previous[j] + (first[i] == second[j] ? 0 : 1))
      if i > 0, j > 0, first[i] == second[j - 1], first[i - 1] == second[j] {
        cost = min(cost, older[j - 1] + 1)
      }
      row.append(cost)
    }
    older = previous
    previous = row
  }
  return previous[second.count]
}

extension StringProtocol {
  /// Names in files and flags are matched in any letter case.
  package func matches(_ other: some StringProtocol) -> Bool { lowercased() == other.lowercased() }

  /// With a question mark for each character that could drive a terminal, or turn what follows it round.
  package func inert(keeping kept: String = "") -> String {
    func drives(_ scalar: Unicode.Scalar) -> Bool {
      scalar.properties.generalCategory == .control
        ? !kept.unicodeScalars.contains(scalar)
        : [0x202A...0x202E, 0x2066...0x2069].contains { $0.contains(scalar.value) }
    }
    return String(String.UnicodeScalarView(unicodeScalars.map { drives($0) ? "?" : $0.legible }))
  }

  /// Whether `part` is in it, in any letter case.
  package func mentions(_ part: String) -> Bool {
    let whole = Array(lowercased().utf8)
    let wanted = Array(part.lowercased().utf8)
    return whole.indices.contains { whole[$0...].starts(with: wanted) }
  }

  package var trimmed: String {
    var bytes: Substring.UTF8View = String(self)[...].utf8
    while let first = bytes.first, first <= 0x20 { bytes.removeFirst() }
    while let last = bytes.last, last <= 0x20 { bytes.removeLast() }
    return String(Substring(bytes))
  }
}

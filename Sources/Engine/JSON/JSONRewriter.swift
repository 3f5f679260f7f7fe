import PhaseloopBase

/// Changes values in JSON that someone has typed, and leaves their comments, spelling and layout as they are.
package struct JSONRewriter {
  private let text: [UInt8]
  private let newline: String
  /// In the order that they were made, which counts where two are at one place.
  private var edits: [(range: Range<Int>, text: String)] = []

  /// `before` is what the program makes of the text, which was parsed as `written`. What differs in `after` is written in.
  package static func rewrite(_ text: [UInt8], parsedAs written: JSON, from before: JSON, to after: JSON)
    -> [UInt8]
  {
    var rewriter = JSONRewriter(text: text, newline: text.contains(0x0D) ? "\r\n" : "\n")
    rewriter.change(written, from: before, to: after)
    var (result, done) = ([UInt8](), 0)
    for edit in rewriter.edits.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
      result += text[done..<max(done, edit.range.lowerBound)] + edit.text.utf8
      done = max(done, edit.range.upperBound)
    }
    return result + text[done...]
  }

  private mutating func change(_ written: JSON, from before: JSON?, to after: JSON) {
    guard before?.compact != after.compact else { return }
    switch (written.content, before?.content, after.content) {
    case (.object(let typed), .object(let old), .object(let new)):
      for member in typed {
        if let value = new[member.key] { change(member.value, from: old[member.key], to: value) }
      }
      let added = new.filter { typed[$0.key] == nil && old[$0.key]?.compact != $0.value.compact }
      relist(
        typed.map { ($0.value, isKept: old[$0.key] == nil || new[$0.key] != nil) }, in: written,
        adding: added.map { (JSON($0.key).compact + ": ", $0.value) })
    case (.array(let typed), .array(let old), .array(let new)) where typed.count == old.count:
      for (index, value) in new.prefix(old.count).enumerated() {
        change(typed[index], from: old[index], to: value)
      }
      relist(
        typed.enumerated().map { ($1, isKept: $0 < new.count) }, in: written,
        adding: new.dropFirst(old.count).map { ("", $0) })
    default: edits.append((written.bytes, spelled(after, indent: indent(at: written.bytes.lowerBound))))
    }
  }

  /// Takes entries out of an object or a list, adds others at its end, and sees to the commas.
  private mutating func relist(
    _ entries: [(value: JSON, isKept: Bool)], in list: JSON, adding added: [(key: String, value: JSON)]
  ) {
    let endsInComma = entries.last?.value.comma != nil
    for (entry, isKept) in entries where !isKept { remove(entry) }
    let last = entries.last(where: \.isKept)?.value
    if let comma = last?.comma.map(Int.init), added.isEmpty, !endsInComma {
      edits.append((comma..<comma + 1, ""))
    }
    guard !added.isEmpty else { return }
    if let last, last.comma == nil { insert(",", at: last.bytes.upperBound) }

    let bracket = list.bytes.upperBound - 1
    let end: Int = text[..<bracket].lastIndex { $0 > 0x20 }.map { $0 + 1 } ?? bracket
    let hasLines = text[end..<bracket].contains(0x0A)
    let inner = entries.last.map { indent(at: Int($0.value.entryStart)) } ?? indent(at: bracket) + "  "
    let lines = added.map { (hasLines ? newline + inner : " ") + $0.key + spelled($0.value, indent: inner) }
    insert(lines.joined(separator: ",") + (endsInComma ? "," : ""), at: end)
  }

  /// With the blanks before it, unless those end a comment's line.
  private mutating func remove(_ entry: JSON) {
    let end = entry.comma.map { Int($0) + 1 } ?? entry.bytes.upperBound
    let endsLine = [0x0A, 0x0D].contains(text[end...].first { $0 != 0x20 && $0 != 0x09 })
    let start = text[..<Int(entry.entryStart)].lastIndex { $0 > 0x20 || (!endsLine && $0 == 0x0A) } ?? -1
    edits.append((start + 1..<end, ""))
  }

  private mutating func insert(_ words: String, at place: Int) { edits.append((place..<place, words)) }

  private func indent(at place: Int) -> String {
    let start = text[..<place].lastIndex(of: 0x0A).map { $0 + 1 } ?? 0
    return String(decoding: text[start...].prefix { $0 == 0x20 || $0 == 0x09 }, as: UTF8.self)
  }

  private func spelled(_ value: JSON, indent: String) -> String {
    value.indented(by: indent, isRoot: false).split(separator: "\n").joined(separator: newline)
  }
}

extension JSON {
  fileprivate var bytes: Range<Int> { Int(span.lowerBound)..<Int(span.upperBound) }
}

extension [JSON.Member] {
  fileprivate subscript(key: String) -> JSON? { first { $0.key.matches(key) }?.value }
}

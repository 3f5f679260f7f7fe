import Foundation
import PhaseloopBase
import PhaseloopEngine
import Testing

/// Values are changed in a user's text, and all else stays.
struct RewriteTests {
  private static let cases: [(text: String, after: String, expected: String)] = [
    (#"{ "A" : 1 /* why */ , "b": 2 }"#, #"{"A": 5, "b": 2}"#, #"{ "A" : 5 /* why */ , "b": 2 }"#),
    (#"{ "a": 1 }"#, #"{"a": 1, "b": [2]}"#, #"{ "a": 1, "b": [2] }"#),
    ("{\n\t\"a\": 1 // why\n}", #"{"a": 1, "b": 2}"#, "{\n\t\"a\": 1, // why\n\t\"b\": 2\n}"),
    ("{\r\n  \"a\": 1,\r\n}", #"{"a": 1, "b": 2}"#, "{\r\n  \"a\": 1,\r\n  \"b\": 2,\r\n}"),
    ("{\n  \"a\": 1, // why\n  \"b\": 2\n}", #"{"a": 1}"#, "{\n  \"a\": 1 // why\n}"),
    ("{ // why\n  \"a\": 1 }", "{}", "{ // why\n }"),
    (
      #"[{"a": 1e0}, /* two */ {"a": 2}]"#, #"[{"a": 1}, {"a": 3}, 4]"#,
      #"[{"a": 1e0}, /* two */ {"a": 3}, 4]"#
    ),
  ]

  private func parse(_ text: String) throws -> JSON { try JSONParser.parse(Array(text.utf8), source: "test") }

  private func rewrite(_ text: String, to after: JSON) throws -> String {
    let written = try parse(text)
    return String(
      decoding: JSONRewriter.rewrite(Array(text.utf8), parsedAs: written, from: written, to: after),
      as: UTF8.self)
  }

  @Test("members are changed, added and taken out in place", arguments: cases)
  func edits(text: String, after: String, expected: String) throws {
    #expect(try rewrite(text, to: try parse(after)) == expected)
  }

  @Test(
    "whatever the layout, the result means what was asked for, and keeps the comments between its members")
  func random() throws {
    var random = SeededRandom(seed: 34)
    func blank() -> String {
      ["", " ", "\n  ", " /* c */ ", " // c\n", "\r\n"].randomElement(using: &random) ?? ""
    }
    for _ in 0..<2000 {
      let (old, new) = (
        ["a", "b", "c"].filter { _ in Bool.random(using: &random) },
        ["a", "b", "c", "d"].filter { _ in Bool.random(using: &random) }
      )
      let comma = !old.isEmpty && Bool.random(using: &random) ? "," + blank() : ""
      let text =
        "{" + blank() + old.map { "\"\($0)\": 1" }.joined(separator: "," + blank()) + comma + blank() + "}"
      let after = JSON(members: new.map { JSON.Member($0, JSON(Int.random(in: 1...2, using: &random))) })
      let result = try rewrite(text, to: after)
      let members = try Field(try parse(result), source: "").members().map {
        JSON.Member($0.key, $0.field.json)
      }
      #expect(JSON(members: members.sorted { $0.key < $1.key }).compact == after.compact, "\(text)")
      #expect(
        result.components(separatedBy: " c").count == text.components(separatedBy: " c").count, "\(text)")
    }
  }

  @Test(
    "--save changes only the values, in the file's own encoding",
    arguments: [String.Encoding.utf8, .utf16BigEndian, .utf16LittleEndian])
  func saving(encoding: String.Encoding) throws {
    func file(width: String, more: String) -> [UInt8] {
      let text = """
        \u{FEFF}{
          // Für die zweite Strophe.
          "dials": { "wide": { "value": "2*pi", "range": [0, 9] } },
          "layers": [{ "shape": "Siri", "color": "red", "LINEWIDTH": \(width)\(more) }] // Thinner is lost.
        }
        """
      return Array(text.data(using: encoding) ?? Data())
    }
    let box = try Sandbox()
    try box.write("mine.json", bytes: file(width: "6", more: ""))
    try box.run(
      "SDL_VIDEODRIVER=dummy phaseloop mine.json --set lineWidth=9 --set alpha=0.5 --save mine.json --quit-after 0"
    )
    #expect(try box.bytes("mine.json") == file(width: "9", more: #", "alpha": 0.5"#))
  }
}

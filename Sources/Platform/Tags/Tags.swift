import PhaseloopBase
import PhaseloopCTags
import PhaseloopPosix

/// What TagLib finds in a sound file. One that it cannot read has nothing.
package final class Tags: CallbackContext {
  /// What Windows keeps where Latin-1 has its second set of control codes.
  private static let windowsExtras: [Unicode.Scalar] = Array(
    "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".unicodeScalars)

  private var texts: [(name: String, value: String)] = []
  private var pictures: [(bytes: [UInt8], kind: Int32)] = []

  package init(of path: String, withPictures: Bool = false) {
    guard let file = try? File(reading: path), file.size != nil else { return }
    var sink = TagSink()
    sink.context = asContext
    sink.text = { context, name, value in
      guard let name, let value else { return }
      Tags.from(context)?.add(String(cString: value), named: String(cString: name))
    }
    if withPictures {
      sink.picture = {
        Tags.from($0)?.pictures.append((Array(UnsafeBufferPointer(start: $1, count: $2)), $3))
      }
    }
    read_tags(path.systemName, fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0), &sink)
  }

  package var title: String? { values(of: "TITLE").first }
  package var album: String? { values(of: "ALBUM").first }
  package var artists: [String] { values(of: "ARTIST") }
  package var albumArtists: [String] { values(of: "ALBUMARTIST") + values(of: "ALBUM ARTIST") }

  /// The disc and the track, which may be written as in "3/12".
  package var position: [Int]? {
    func number(_ name: String) -> Int? {
      values(of: name).first.flatMap { Int($0.prefix(while: \.isNumber)) }
    }
    return (number("TRACKNUMBER") ?? number("TRACK")).map {
      [number("DISCNUMBER") ?? number("DISC") ?? 1, $0]
    }
  }

  /// Programs have many names for them, often with a language added.
  package var lyrics: [String] {
    texts.filter { $0.name.contains("LYRICS") || $0.name == "USLT" }.map(\.value)
  }

  /// The front first, and then those that do not say what they are.
  package var covers: [[UInt8]] {
    func rank(_ kind: Int32) -> Int { kind == 3 ? 0 : kind == 0 ? 1 : 2 }
    return pictures.sorted { rank($0.kind) < rank($1.kind) }.map(\.bytes).filter { !$0.isEmpty }
  }

  private func values(of name: String) -> [String] { texts.filter { $0.name == name }.map(\.value) }

  private func add(_ text: String, named name: String) {
    let scalars = text.unicodeScalars.map {
      (0x80..<0xA0).contains($0.value) ? Self.windowsExtras[Int($0.value) - 0x80] : $0
    }
    let value = String(String.UnicodeScalarView(scalars)).trimmed
    if !value.isEmpty { texts.append((name, value)) }
  }
}

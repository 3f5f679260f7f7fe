/// An OSC address with wild cards in it: `?`, `*`, `[a-c]`, `[!a]`, `{one,two}`, and OSC 1.1's `//`.
struct OSCPattern {
  private enum Part {
    case one((Character) -> Bool)
    case run(crossesSlashes: Bool)
    case choice([[Character]])
  }

  private static let longest: Int = 128

  private var parts: [Part] = []

  /// Nil for a plain address, and for one that is broken or too long.
  init?(_ text: String) {
    guard text.utf8.count <= Self.longest, text.contains(where: "?*[{".contains) || text.mentions("//") else {
      return nil
    }
    var rest = text[...]
    while let sign = rest.popFirst() {
      switch sign {
      case "?": parts.append(.one { $0 != "/" })
      case "*": parts.append(.run(crossesSlashes: false))
      case "/" where rest.first == "/": parts.append(.run(crossesSlashes: true))
      case "[", "{":
        guard let end = rest.firstIndex(of: sign == "[" ? "]" : "}") else { return nil }
        parts.append(
          sign == "["
            ? Self.set(Array(rest[..<end]))
            : .choice(rest[..<end].split(separator: ",", omittingEmptySubsequences: false).map(Array.init)))
        rest = rest[end...].dropFirst()
      default: parts.append(.choice([[sign]]))
      }
    }
  }

  /// It follows all the places that a match could have reached at once, so no pattern takes long.
  func matches(_ address: String) -> Bool {
    let signs = Array(address)
    var places: Set<Int> = [0]
    for part in parts where !places.isEmpty {
      places = Set(
        places.flatMap { (place: Int) -> [Int] in
          switch part {
          case .one(let fits): place < signs.count && fits(signs[place]) ? [place + 1] : []
          case .run(let crosses):
            Array(place...(crosses ? signs.count : signs[place...].firstIndex(of: "/") ?? signs.count))
          case .choice(let words): words.filter { signs[place...].starts(with: $0) }.map { place + $0.count }
          }
        })
    }
    return places.contains(signs.count)
  }

  private static func set(_ list: [Character]) -> Part {
    let isNegated = list.first == "!"
    let list = Array(list.dropFirst(isNegated ? 1 : 0))
    return .one { (sign: Character) in
      sign != "/"
        && isNegated
          != list.indices.contains { (index: Int) in
            list[index] == "-" && index > 0 && index + 1 < list.count
              ? list[index - 1] <= sign && sign <= list[index + 1] : list[index] == sign
          }
    }
  }
}

extension Timeline {
  /// The positions of the entries, in the order that one time through plays them. Shuffled, no scene comes twice
  /// in a row, unless it fills most of the playlist. `last` is the position of the entry that played before.
  func order(ofRound round: Int, after last: Int?) -> [Int] {
    guard let shuffle else { return Array(entries.indices) }
    var random = SeededRandom(shuffle, round)
    let firsts = Dictionary(zip(entries.map(\.name), entries.indices), uniquingKeysWith: min)
    let scenes = entries.map { firsts[$0.name] ?? 0 }
    var counts = scenes.reduce(into: Array(repeating: 0, count: entries.count)) { $0[$1] += 1 }

    // Sorting by random keys gives the same order with every version of Swift.
    var left = entries.indices.map { ($0, random.next()) }.sorted { $0.1 < $1.1 }.map(\.0)
    var order: [Int] = []
    while !left.isEmpty {
      let previous = (order.last ?? last).map { scenes[$0] }
      // A scene that has over half of the places left cannot wait.
      let pressing = left.firstIndex { scenes[$0] != previous && 2 * counts[scenes[$0]] > left.count }
      let next = left.remove(at: pressing ?? left.firstIndex { scenes[$0] != previous } ?? 0)
      counts[scenes[next]] -= 1
      order.append(next)
    }
    return order
  }
}

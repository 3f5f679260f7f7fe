/// Chooses one of several things at each moment, such as a note or a tempo, along the path that scores best (Viterbi, 1967).
struct BestPath: Sendable {
  /// What a change costs, or else each step to a neighbour.
  let price: Float
  var driftPrice: Float = .infinity
  /// The most moments that it looks back over.
  var memory: Int = .max
  /// For each choice, the score of the best path to it.
  private(set) var totals: [Float]
  /// For each moment, where those paths came from.
  private(set) var origins: [[UInt8]] = []

  mutating func addMoment(scoring score: (_ choice: Int) -> Float) {
    let best = totals.indexOfGreatest
    let top = totals[best]
    var ways = totals.indices.map { UInt8(totals[$0] - top < -price ? best : $0) }
    for choice in totals.indices { totals[choice] = max(totals[choice] - top, -price) }
    func drift(to choice: Int, from neighbour: Int) {
      guard totals[neighbour] - driftPrice > totals[choice] else { return }
      totals[choice] = totals[neighbour] - driftPrice
      ways[choice] = ways[neighbour]
    }
    if driftPrice.isFinite {
      for choice in totals.indices.dropFirst() { drift(to: choice, from: choice - 1) }
      for choice in totals.indices.dropLast().reversed() { drift(to: choice, from: choice + 1) }
    }
    for choice in totals.indices { totals[choice] += score(choice) }
    origins.append(ways)
    if origins.count > memory { origins.removeFirst() }
  }

  /// The choice before the oldest moment that it remembers, and then the one at each.
  var choices: [Int] {
    var choices = Array(repeating: totals.indexOfGreatest, count: origins.count + 1)
    for moment in origins.indices.reversed() { choices[moment] = Int(origins[moment][choices[moment + 1]]) }
    return choices
  }
}

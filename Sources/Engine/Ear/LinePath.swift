/// Chooses one of several things at each moment, such as a note, along the path that scores best (Viterbi, 1967).
struct LinePath: Sendable {
  /// What a change costs.
  private let price: Float
  /// It waits for this many moments before it tells a choice.
  private let lag: Int
  private var totals: [Float]
  /// For the last moments: the best choice before each, and the totals then, with that one's at 0.
  private var steps: [(best: Int, totals: [Float])] = []

  init(choices: Int, price: Float, lag: Int) {
    self.price = price
    self.lag = lag
    totals = Array(repeating: -price, count: choices) + [0]
  }

  /// Returns the choice of `lag` moments ago, or nil for none of them.
  mutating func choice(scoring scores: [Float], none: Float) -> Int? {
    steps.append((totals.indexOfGreatest, totals))
    if steps.count > lag { steps.removeFirst() }
    for index in totals.indices {
      totals[index] = max(totals[index], -price) + (index < scores.count ? scores[index] : none)
    }
    var choice = totals.indexOfGreatest
    totals = totals.map { [top = totals[choice]] in $0 - top }
    for step in steps.reversed() where step.totals[choice] < -price { choice = step.best }
    return choice < scores.count ? choice : nil
  }
}

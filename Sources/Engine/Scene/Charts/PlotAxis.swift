import PhaseloopBase

/// One axis of a plot: a range of values, stretched over a length in pixels.
struct PlotAxis {
  let low: Double
  let high: Double
  let length: Double
  /// No more than about this many steps lie between its ticks.
  var mostSteps: Double = 6
  /// A tick that is this share of the range past its end counts too, so that the outermost labels do not flicker
  /// as samples slide over a crest.
  var slack: Double = 0.02
  /// A shorter range counts as flat.
  var leastSpan: Double = 1e-12

  /// Flat data is centred.
  func position(of value: Double) -> Double { isFlat ? length / 2 : (value - low) / (high - low) * length }

  private var isFlat: Bool { !(leastSpan...1e305).contains(abs(high - low)) }

  /// Round values: 1, 2 or 5 times a power of ten apart.
  var ticks: [(position: Double, label: String)] {
    guard !isFlat else { return [(length / 2, low.brief(2))] }
    let span = abs(high - low)
    let power = pow(10, log10(span / mostSteps).rounded(.down))
    let ratio = span / mostSteps / power
    let step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10)
    let first = ((min(low, high) - span * slack) / step).rounded(.up)
    let end = max(low, high) + span * slack
    let values = (0..<16).map { (index: Int) -> Double in (first + Double(index)) * step }
    return values.filter { $0 <= end }.map { (value: Double) in
      (position(of: value).clamped(to: 0...length), label(value, step: step))
    }
  }

  private func label(_ value: Double, step: Double) -> String {
    let exponent = (log10(max(abs(low), abs(high))) + 1e-9).rounded(.down)
    let unit = (-4...5).contains(exponent) ? 1 : pow(10, exponent)
    let digits = (value / unit).fixed(Int(-(log10(step / unit) + 1e-9).rounded(.down).clamped(to: -15...0)))
    return unit == 1 ? digits : value == 0 ? "0" : "\(digits)e\(exponent.exact)"
  }
}

extension String {
  var withTrueMinus: String { String(map { $0 == "-" ? "−" : $0 }) }
}

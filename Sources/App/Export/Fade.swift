import PhaseloopBase

/// How long an export takes to come in from nothing, and to go out again.
package struct Fade: Sendable {
  private var rise: Seconds = 0
  private var fall: Seconds = 0

  init() {}

  /// "IN,OUT", or one time for both.
  package init(parsing text: String, within duration: Seconds) throws {
    let times = text.split(separator: ",", omittingEmptySubsequences: false).map { Double(time: $0.trimmed) }
    guard times.count <= 2, let rise = times[0], let fall = times[times.count - 1], min(rise, fall) >= 0
    else {
      throw Problem.badInput("\(quoted(text)) is not the seconds to fade in and out, as in 0.3,1")
    }
    guard rise + fall <= duration + 1e-9 else {
      throw Problem.badInput("\(text) is longer than the export's \(duration.brief()) s")
    }
    self.rise = rise
    self.fall = fall
  }

  /// From 0 to 1, at a time between 0 and `end`.
  func gain(at time: Seconds, end: Seconds) -> Double {
    min(rise > 0 ? time / rise : 1, fall > 0 ? (end - time) / fall : 1).clamped(to: 0...1)
  }
}

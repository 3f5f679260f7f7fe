import PhaseloopBase

/// Closes in on the effort at which a file just fits. Encoders miss what they are asked for, so each is measured.
struct SizeSearch {
  private static let mostAttempts: Int = 8
  /// Shares of the limit: what is aimed at, and what is good enough.
  private static let aim: Double = 0.95
  private static let enough: Double = 0.85

  /// Nil when the search is over.
  private(set) var effort: Double?
  private var fitting: (effort: Double, share: Double)?
  private var tooLarge: (effort: Double, share: Double)?
  private var attempts: Int = 0
  /// A GIF's size can stay level over a range of efforts, and then change again.
  private let isStepped: Bool

  init(startingAt effort: Double, isStepped: Bool) {
    self.effort = effort
    self.isStepped = isStepped
  }

  /// `share` is the size that the effort gave, over the limit.
  mutating func note(share: Double) {
    guard let tried = effort.take() else { return }
    attempts += 1
    // Where more or less effort changes nothing, the encoder is at one of its ends.
    let before = share <= 1 ? fitting : tooLarge
    let isStuck =
      before.map { abs(share / $0.share - 1) < 0.02 && abs(log(tried / $0.effort)) > 0.2 } ?? false
    if share <= 1 { fitting = (tried, share) } else { tooLarge = (tried, share) }
    guard !(Self.enough...1).contains(share), attempts < Self.mostAttempts else { return }
    if let fitting, let tooLarge {
      let progress = (log(Self.aim / fitting.share) / log(tooLarge.share / fitting.share)).clamped(
        to: 0.2...0.8)
      effort = fitting.effort * pow(tooLarge.effort / fitting.effort, progress)
    } else if isStepped || !isStuck {
      // Each miss on the same side makes the next step bolder.
      effort = tried * pow(Self.aim / share, 0.7 + 0.3 * Double(attempts)).clamped(to: 0.02...8)
    }
  }
}

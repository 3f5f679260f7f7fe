import PhaseloopBase

/// Frames a second, as an exact fraction, so that an hour of 29.97 does not drift.
package struct FrameRate: Equatable, Sendable, CustomStringConvertible {
  package static let most: Int = 240

  package let frames: Int
  package let seconds: Int

  package init(_ frames: Int, per seconds: Int = 1) {
    let common: Int = greatestCommonDivisor(frames, seconds)
    self.frames = frames / common
    self.seconds = seconds / common
  }

  package init(parsing text: String) throws {
    let parts: [Double?] = text.split(separator: "/", omittingEmptySubsequences: false).map {
      Double(decimal: $0)
    }
    guard parts.count <= 2, let top = parts[0], let bottom = parts.count == 2 ? parts[1] : 1 else {
      throw Problem.badInput("\(quoted(text)) is not a rate such as 60, 29.97 or 30000/1001")
    }
    guard (0.001...1e9).contains(top), (0.001...1e9).contains(bottom),
      (0.01...Double(Self.most)).contains(top / bottom)
    else {
      throw Problem.badInput("\(text) is outside the limits of 0.01 to \(Self.most) frames a second")
    }
    if bottom == 1, let whole = [24, 30, 48, 60, 120].first(where: { abs(Double($0) / 1.001 - top) < 0.005 })
    {
      self.init(whole * 1000, per: 1001)
    } else {
      self.init(Int((top * 1000).rounded()), per: Int((bottom * 1000).rounded()))
    }
  }

  package var perSecond: Double { Double(frames) / Double(seconds) }

  package var description: String { seconds == 1 ? "\(frames)" : "\(frames)/\(seconds)" }

  /// The time of a frame, in ticks. One division of whole numbers gives equal times equal positions.
  package func position(ofFrame frame: Int) -> Double {
    Double(frame) * Double(Tick.rate * seconds) / Double(frames)
  }

  /// GIF delays are whole hundredths of a second, and players slow down any below two.
  package var nearestForGIF: FrameRate { FrameRate(100, per: max(2, Int((100 / perSecond).rounded()))) }
}

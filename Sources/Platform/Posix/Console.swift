import PhaseloopBase

/// Writes a message to standard error.
package func report(_ message: String) {
  try? File.standardError.write("phaseloop: \(message.inert(keeping: "\n\t"))\n")
}

package func warn(_ message: String) { report("warning: \(message)") }

/// A bar with the time left, on a terminal. Anywhere else it stays quiet, unless it is forced.
package final class ProgressBar {
  private static let length: Int = 30

  private let isShown: Bool
  private let start: Double = Host.now
  private var lastDrawn: Double = 0

  package init(isForced: Bool = false) { isShown = isForced || File.standardError.isTerminal }

  /// What the last bar in some output shows.
  package static func share(in output: String) -> Double {
    let percent =
      output.split(separator: " ").last { $0.hasSuffix("%") }.flatMap { Double($0.dropLast()) } ?? 0
    return (0...100).contains(percent) ? percent / 100 : 0
  }

  package func update(_ share: Double) {
    guard isShown, share > 0, Host.now - max(lastDrawn, start) > 0.1 else { return }
    lastDrawn = Host.now
    let filled = Int(share * Double(Self.length))
    let left = Int((lastDrawn - start) * (1 - share) / share + 0.5)
    let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: Self.length - filled)
    try? File.standardError.write("\r\(bar) \(Int(share * 100))%  \(left.minutesAndSeconds) left\u{1B}[K")
  }

  package func erase() {
    if lastDrawn > 0 { try? File.standardError.write("\r\u{1B}[K") }
  }
}

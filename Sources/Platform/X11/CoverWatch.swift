import PhaseloopBase
import PhaseloopPosix
import Synchronization

/// Tells when windows hide nearly all of a wallpaper. Under a compositor, X11 itself says that every window can be seen.
package final class CoverWatch: Sendable {
  /// It looks at this many points each way.
  private static let side: Int = 20
  /// Title bars and gaps leave some of them free.
  private static let coveredShare: Double = 0.9

  private let covered: Atomic<Bool> = Atomic(false)

  /// It watches for as long as the program runs.
  package init(on desktop: XDesktop, corner: SIMD2<Int>, size: PixelSize) throws {
    let points = (0..<Self.side * Self.side).map { (index: Int) -> SIMD2<Int> in
      let place = SIMD2(2 * (index % Self.side) + 1, 2 * (index / Self.side) + 1)
      return corner &+ place &* SIMD2(size.width, size.height) / (2 * Self.side)
    }
    try startThread { [self] in
      while true {
        let windows = desktop.windows
        let hidden = points.count { (point: SIMD2<Int>) in
          windows.contains { all(point .>= $0.lowHalf) && all(point .< $0.highHalf) }
        }
        covered.store(Double(hidden) >= Self.coveredShare * Double(points.count), ordering: .relaxed)
        Host.sleep(seconds: 0.4)
      }
    }
  }

  package var isCovered: Bool { covered.load(ordering: .relaxed) }
}

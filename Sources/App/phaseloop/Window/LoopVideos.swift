import PhaseloopBase
import PhaseloopPosix

/// Renders kept takes as loop videos, each in a process of its own that yields to the window.
final class LoopVideos {
  private var running: [(path: String, render: Subprocess)] = []

  /// The video has the window's shape, and is at most 1080p.
  func start(take: String, video: String, windowSize size: PixelSize, overlays: [String]) throws {
    let sides = [size.width, size.height].map { max(2, Int(Double($0) / max(1, size.unit) / 2) * 2) }
    let render = try Subprocess(
      Host.executablePath,
      ["render", "--loop", "--progress", "--threads", "1", "--size", "\(sides[0])x\(sides[1])", "-o", video]
        + overlays.map { "--overlay=" + $0 } + ["--", take])
    render.lowerPriority()
    running.append((video, render))
  }

  /// Of the oldest that is still being rendered.
  var progress: Double? { running.first.map { ProgressBar.share(in: $0.render.errorsSoFar) } }

  /// News of one that has ended, if any has.
  func poll() -> String? {
    guard let index = running.firstIndex(where: { !$0.render.isRunning }) else { return nil }
    let (path, render) = running.remove(at: index)
    return (try? render.finish()) == nil
      ? "the loop could not be rendered:\n\(render.lastWords)" : "saved \(path)"
  }

  /// Waits for those that are still being rendered. Ctrl-C abandons them; their takes stay.
  func finish(whileWaiting hideWindow: () -> Void) throws {
    defer { for (_, render) in running { render.stop(politely: true) } }
    for (path, render) in running where !Interrupt.isPending {
      hideWindow()
      report("finishing \(path)")
      try render.finish()
    }
  }
}

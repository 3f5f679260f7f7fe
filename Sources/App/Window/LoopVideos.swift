import PhaseloopBase
import PhaseloopPosix

/// Renders kept takes as loop videos, one after another, each in a process that yields to the window.
package final class LoopVideos {
  private var waiting: [(path: String, arguments: [String])] = []
  private var running: (path: String, render: Subprocess)?

  /// The video has the window's shape, and is at most 1080p.
  func add(take: String, video: String, windowSize size: PixelSize, flags: [String]) {
    let sides = [size.width, size.height].map { max(2, Int(Double($0) / max(1, size.unit) / 2) * 2) }
    let arguments =
      ["render", "--loop", "--progress", "--threads", "1", "--size", "\(sides[0])x\(sides[1])", "-o", video]
      + flags + ["--", take]
    waiting.append((video, arguments))
  }

  var progress: Double? { running.map { ProgressBar.share(in: $0.render.errorsSoFar) } }

  /// Starts the next, if it is its turn. Returns what the screen should say of one that has ended.
  func poll() -> String? {
    do {
      if let (path, render) = running, !render.isRunning {
        running = nil
        guard (try? render.finish()) != nil else { throw Problem.failure(render.lastWords) }
        report("saved \(path)")
        return "the loop's video is ready"
      }
      try startNext()
      return nil
    } catch {
      let news = "the loop could not be rendered:\n\(error)"
      report(news)
      return news
    }
  }

  /// Waits for those that are still to be rendered. Ctrl-C abandons them; their takes stay.
  package func finish(whileWaiting hideWindow: () -> Void) throws {
    defer { running = nil }
    var failure: (any Error)?
    while running != nil || !waiting.isEmpty, !Interrupt.isPending {
      try startNext()
      guard let (path, render) = running.take() else { break }
      hideWindow()
      report("finishing \(path)")
      do { try render.finish(patience: .endless) } catch { failure = failure ?? error }
    }
    if let failure { throw failure }
  }

  private func startNext() throws {
    guard running == nil, !waiting.isEmpty else { return }
    let (path, arguments) = waiting.removeFirst()
    let render = try Subprocess(Host.executablePath, arguments, cleansUp: true)
    render.lowerPriority()
    running = (path, render)
  }
}

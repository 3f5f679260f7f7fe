import Diagnostics
import Drawing
import GameLoop
import Posix
import Show

/// Records takes, and turns the recent past into a loop video in the background.
final class Recorder {
  /// Why a recording was cut short, if one was.
  private(set) var failure: (any Error)?
  private var writer: TakeWriter?
  private var past: RecentPast = RecentPast()
  private var loops: [(path: String, render: Subprocess)] = []

  /// Nil while nothing is being recorded.
  var recorded: Seconds? { writer.map { Tick.seconds(in: $0.ticks) } }

  func start(path: String, from mixer: SceneMixer, overwrite: Bool) throws {
    writer = try TakeWriter(path: path, startingFrom: mixer, overwrite: overwrite)
  }

  /// Returns the take's path, if one was being recorded.
  @discardableResult func stop() throws -> String? {
    guard let writer = writer.take() else { return nil }
    try writer.flush()
    return writer.path
  }

  /// Notes one tick. `mixer` is as it was before the commands.
  func add(_ commands: [Command], to mixer: SceneMixer) throws {
    past.add(commands, to: mixer)
    do {
      try writer?.add(commands)
    } catch {
      writer = nil
      failure = Problem.failure("the recording stopped early; what came before still plays")
      throw error
    }
  }

  /// Writes the take and starts on its video, in the window's shape and at most 1080p. Returns the take's path.
  func keepRecentPast(title: String, size: PixelSize) throws -> String {
    let take: String = try UserFolder.takes.newPath(title: title, suffix: "take")
    try past.write(to: take)
    let video: String = try UserFolder.loops.newPath(title: title, suffix: "mp4")
    let sides: [Int] = [size.width, size.height].map { max(2, Int(Double($0) / max(1, size.unit) / 2) * 2) }
    let render = try Subprocess(
      Host.executablePath,
      ["render", "--loop", "--threads", "1", "--size", "\(sides[0])x\(sides[1])", "-o", video, "--", take])
    render.lowerPriority()
    loops.append((video, render))
    return take
  }

  func checkLoops(telling announce: (String) -> Void) {
    guard let index = loops.firstIndex(where: { !$0.render.isRunning }) else { return }
    let loop: (path: String, render: Subprocess) = loops.remove(at: index)
    announce(
      (try? loop.render.finish()) == nil
        ? "the loop could not be rendered:\n\(loop.render.lastWords)" : "saved \(loop.path)")
  }

  /// Waits for the videos that are still being rendered. Ctrl-C abandons them; their takes stay.
  func finishLoops(whileWaiting hideWindow: () -> Void) throws {
    defer { for loop in loops { loop.render.stop(politely: true) } }
    for loop in loops where !Interrupt.isPending {
      hideWindow()
      report("finishing \(loop.path)")
      try loop.render.finish()
    }
  }
}

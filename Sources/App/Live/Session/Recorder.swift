import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage

/// Records takes, and remembers the recent past.
package final class Recorder {
  /// Why a recording was cut short, if one was.
  package private(set) var failure: (any Error)?
  private var writer: TakeWriter?
  private var past: RecentPast

  init(from start: SceneMixer) { past = RecentPast(from: start) }

  /// Nil while nothing is being recorded.
  package var recorded: Seconds? { writer.map { Tick.seconds(in: $0.ticks) } }

  package var path: String? { writer?.path }

  package func start(path: String, from mixer: SceneMixer, overwrite: Bool) throws {
    writer = try TakeWriter(path: path, startingFrom: mixer, overwrite: overwrite)
  }

  /// Returns the take's path, if one was being recorded.
  @discardableResult package func stop() throws -> String? {
    guard let writer = writer.take() else { return nil }
    try writer.flush()
    return writer.path
  }

  /// Notes one tick, and the mixer that it left.
  func add(_ commands: [Command], reaching mixer: SceneMixer) throws {
    past.add(commands, reaching: mixer)
    do {
      try writer?.add(commands)
    } catch {
      writer = nil
      failure = Problem.failure("the recording stopped early; what came before still plays")
      throw error
    }
  }

  package func writeRecentPast(to path: String, reaching present: SceneMixer) throws {
    let (start, ticks) = past.loop(reaching: present)
    let writer = try TakeWriter(path: path, startingFrom: start)
    for commands in ticks { try writer.add(commands) }
    try writer.flush()
  }
}

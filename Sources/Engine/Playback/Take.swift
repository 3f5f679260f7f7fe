import Diagnostics
import GameLoop
import JSON
import Posix
import Scene
import Sound

/// A recorded performance. It is checked whole when opened, and streamed from its file when played.
package struct Take: Sendable {
  package let start: SceneMixer
  package private(set) var ticks: Int = 0
  package private(set) var hasSound: Bool = false
  private(set) var hasControls: Bool = false
  package private(set) var imagePaths: Set<String> = []
  /// No afterimage in it lasts longer.
  private(set) var longestTrails: Seconds = 0
  /// At the first command.
  let cursor: TakeCursor

  package init(path: String, overrides: [Override] = []) throws {
    var lines = LineReader(file: try File(reading: path))
    guard let header = try lines.next() else {
      throw Problem.badInput("\(path): the take is empty, or cut off within its first line")
    }
    var scope = Scope()
    start = try TakeFormat.show(from: header, overrides: overrides, scope: &scope)
    cursor = TakeCursor(lines: lines, overrides: overrides, scope: scope)

    var addedTrails: Seconds = 0
    for stage in start.outgoing.map(\.stage) + [start.stage] { note(stage) }
    var scan: TakeCursor = cursor
    while let (tick, command) = try scan.nextLine() {
      ticks = tick
      switch command {
      case .change(let stage, _): note(stage)
      case .sound(let frame): hasSound = hasSound || !frame.samples.isEmpty
      case .offset(let id, let offset):
        hasControls = true
        if id.key == Scene.trails.key { addedTrails = max(addedTrails, offset) }
      case .swell, .brake: hasControls = true
      case nil: break
      }
      try Interrupt.check()
    }
    longestTrails = min(longestTrails + addedTrails, Scene.longestTrails)
  }

  private mutating func note(_ stage: Stage) {
    imagePaths.formUnion(stage.scene.imagePaths)
    longestTrails = max(
      longestTrails,
      stage.scene.trailReach + max(0, stage.offset(of: ParameterID(layer: nil, key: Scene.trails.key))))
  }
}

import PhaseloopBase
import PhaseloopEngine

/// Which scene is on show, which others have been, and what was dialled in on them.
package struct SceneHistory {
  /// The name or path that the scene on show was opened by.
  package private(set) var name: String = ""
  /// Its file, as it was when the scene was read.
  package private(set) var file: FileRevision?
  /// That file as it was when it was last tried, which may have failed.
  var lastTried: FileRevision?
  /// Scene files that have been on show.
  private var opened: [String] = []
  private var kept: [String: (scene: Scene, dialling: Stage.Dialling)] = [:]
  /// Whether the stage on show began with what was kept for it, and so may replace that even with nothing.
  private var isRestored: Bool = false
  private var isTake: Bool = false
  /// What the playlist sets in the scene on show.
  private(set) var overrides: [Override] = []

  init(showing entry: Timeline.Entry) { arrive(at: entry) }

  mutating func leave(_ stage: Stage) {
    let dialling = stage.dialling
    let wasPlayed = !dialling.offsets.isEmpty || dialling.gestures != nil
    if !isTake, isRestored || wasPlayed { kept[name] = (stage.scene, dialling) }
    isRestored = false
  }

  mutating func forget() { kept = [:] }

  mutating func arrive(at entry: Timeline.Entry) {
    name = entry.name
    file = entry.file
    lastTried = entry.file
    isTake = entry.take != nil
    overrides = entry.overrides
    if file != nil, !opened.contains(name) { opened.append(name) }
  }

  /// Gives back what was dialled in when the scene was last on show. Its file may have been edited since.
  mutating func restoreOffsets(on stage: inout Stage) {
    isRestored = true
    guard let (scene, dialling) = kept[name] else { return }
    stage.takeUp(dialling, across: LayerMatch(from: scene, to: stage.scene))
  }

  /// The scene that lies `steps` from this one, and then those beyond it, in case it does not open.
  func neighbours(by steps: Int, among known: [String]) -> [String] {
    let all = opened.filter { !known.contains($0) } + known
    let names = steps > 0 ? all : all.reversed()
    let first = ((names.firstIndex(of: name) ?? -1) + abs(steps)) % names.count
    return Array(names[first...] + names[..<first])
  }
}

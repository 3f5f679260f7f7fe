/// Which scene is on show, which others have been, and what was dialled in on them.
package struct SceneHistory: Sendable {
  /// What is on show, as it was read.
  package private(set) var entry: Timeline.Entry
  /// Without it, what was played on a scene goes when that is left.
  package var keepsChanges: Bool = true
  /// The scene that the show was opened with.
  var home: Timeline.Entry
  /// Scene files that have been on show.
  private var opened: [String] = []
  private var kept: [String: (scene: Scene, dialling: Stage.Dialling)] = [:]
  /// Whether the stage on show began with what was kept for it, and so may replace that even with nothing.
  private var isRestored: Bool = false

  init(showing entry: Timeline.Entry) {
    self.entry = entry
    home = entry
    arrive(at: entry)
  }

  /// The name or path that it was opened by.
  package var name: String { entry.name }

  mutating func leave(_ stage: Stage) {
    let dialling = stage.dialling
    if keepsChanges, entry.take == nil, isRestored || dialling.isPlayed {
      kept[name] = (stage.scene, dialling)
    }
    isRestored = false
  }

  mutating func arrive(at entry: Timeline.Entry) {
    self.entry = entry
    if entry.file != nil, !opened.contains(name) { opened.append(name) }
  }

  /// Gives back what was dialled in when the scene was last on show. Its file may have been edited since.
  mutating func restoreOffsets(on stage: inout Stage) {
    isRestored = true
    guard let (scene, dialling) = kept[name] else { return }
    stage.takeUp(dialling, across: LayerMatch(from: scene, to: stage.scene))
  }

  /// The scene that lies `steps` from this one, and then those beyond it, in case it does not open.
  package func neighbours(by steps: Int, among known: [String]) -> [String] {
    let all = opened.filter { !known.contains($0) } + known
    let names = steps > 0 ? all : all.reversed()
    let first = ((names.firstIndex(of: name) ?? -1) + abs(steps)) % names.count
    return Array(names[first...] + names[..<first])
  }
}

import PhaseloopBase
import PhaseloopEngine

/// A dialled scene as the text of a file that is sure to open again.
package struct SceneText {
  package let bytes: [UInt8]
  /// Says so if the dialled values were past a limit, and had to be taken part of the way back.
  package private(set) var warning: String?

  /// With a `folder`, pictures within it are named from there.
  package init(of stage: Stage, in folder: String? = nil) throws {
    var scene = stage.dialledScene()
    do {
      try scene.validate(place: scene.title)
    } catch {
      scene = Self.nearestValid(on: stage)
      warning = "\(error); the saved values are the nearest that open"
    }
    let json = folder.map(scene.json) ?? scene.json
    let pretty = Array(json.pretty.utf8)
    bytes = pretty.count <= TextFile.largestSize ? pretty : Array(json.compact.utf8)
    let source = "the dialled scene"
    let root = try Field(parsing: try TextFile.decode(bytes, source: source), source: source)
    _ = try Scene(reading: root)
  }

  /// The text of the scene file at `path`, which lies in `folder`, with these values in it. Nil if that is no scene.
  package func written(into path: String, in folder: String) throws -> [UInt8]? {
    func read(_ text: [UInt8]) throws -> (written: JSON, meaning: JSON) {
      let root = try Field(parsing: text, source: path, locate: pathLocator(in: folder))
      return (root.json, try Scene(reading: root).json(in: folder))
    }
    guard let text = try? TextFile.read(path), let (written, before) = try? read(text) else { return nil }
    let after = try read(bytes).meaning
    var rewritten = JSONRewriter.rewrite(text, parsedAs: written, from: before, to: after)
    // A key that has gone may have implied another, as `flow` does `trails`.
    if let (written, before) = try? read(rewritten) {
      rewritten = JSONRewriter.rewrite(rewritten, parsedAs: written, from: before, to: after)
    }
    guard rewritten.count <= TextFile.largestSize, (try? read(rewritten))?.meaning.compact == after.compact
    else {
      throw Problem.failure("\(path): left as it is, since the new values do not fit into its text")
    }
    return rewritten
  }

  /// The file's own values are valid, so some share of the way to the dialled ones is too.
  private static func nearestValid(on stage: Stage) -> Scene {
    var valid = 0.0
    var invalid = 1.0
    for _ in 0..<12 {
      let share = (valid + invalid) / 2
      let opens = (try? stage.dialledScene(share: share).validate { _ in "" }) != nil
      if opens { valid = share } else { invalid = share }
    }
    return stage.dialledScene(share: valid)
  }
}

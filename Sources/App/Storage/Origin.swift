import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopPosix

/// What a name or path that the user gave stands for.
package enum Origin {
  case builtIn(text: String)
  case file(path: String)

  /// Before a name, it means the built-in scene, though a saved one has that name too.
  static let builtInPrefix: String = "built-in:"

  /// A word with no dot or slash is a name: of a scene or take that is `saved`, or else of a built-in one.
  /// Anything else is a path from `folder`.
  package init(_ input: String, in folder: String = ".", saved: UserFolder?) throws {
    guard !input.contains("/"), !input.contains(".") else {
      self = .file(path: Path.resolve(input, in: folder))
      return
    }
    let files = saved.map { $0.files(on: .scenes) + $0.files(on: .takes) } ?? []
    // With `phaseloop show siri > siri.json`, the shell has made the file already.
    if let path = files.first(where: { Path.stem(of: $0).matches(input) && FileStatus($0)?.size != 0 }) {
      self = .file(path: path)
    } else if let text = BuiltIn.text(named: String(input.trimmingPrefix(Self.builtInPrefix))) {
      self = .builtIn(text: text)
    } else {
      let names =
        BuiltIn.sceneNames + [BuiltIn.demoName, BuiltIn.calmName] + BuiltIn.overlayNames
        + files.map(Path.stem)
      let isFile = Path.exists(Path.resolve(input, in: folder))
      let hint = isFile ? "; for the file, write ./\(input)" : suggestion(for: input, among: names)
      throw Problem.badInput("no scene is named \(quoted(input))\(hint)")
    }
  }

  /// As UTF-8.
  package func text() throws -> [UInt8] {
    switch self {
    case .builtIn(let text): Array(text.utf8)
    case .file(let path): LookFile.isOne(path) ? try LookFile.sceneText(in: path) : try Self.text(of: path)
    }
  }

  /// A file that is not even meant to be JSON gets no error about its syntax.
  private static func text(of path: String) throws -> [UInt8] {
    let (text, suffix) = (try TextFile.read(path), Path.suffix(of: path))
    guard !["lrc", "srt", "vtt"].contains(suffix) else {
      throw Problem.badInput("\(path): holds captions, not a scene; give it with --captions")
    }
    guard suffix == "json" || text.first(where: { $0 > 0x20 }).map("{/".utf8.contains) != false else {
      throw Problem.badInput("\(path): is not a scene, a playlist, a take or a song")
    }
    return text
  }

  var path: String? {
    if case .file(let path) = self { path } else { nil }
  }
}

/// Finds the files that a scene in `folder` names.
package func pathLocator(in folder: String) -> PathLocator {
  { Path.absolute(Path.resolve($0, in: folder)) }
}

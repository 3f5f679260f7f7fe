import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopPosix

/// What a name or path that the user gave stands for.
package enum Origin {
  case builtIn(text: String)
  case file(path: String)

  /// A word with no dot or slash is a built-in or saved name. Anything else is a path from `folder`.
  package init(_ input: String, in folder: String = ".", saved userFolder: UserFolder) throws {
    if input.contains("/") || input.contains(".") {
      self = .file(path: Path.resolve(input, in: folder))
    } else if BuiltIn.newerNames.contains(where: input.matches),
      let path = Self.savedFiles(in: userFolder).first(where: { Path.stem(of: $0).matches(input) })
    {
      self = .file(path: path)
    } else if let text = BuiltIn.text(named: input) {
      self = .builtIn(text: text)
    } else {
      self = .file(path: try Self.savedFile(named: input, in: folder, saved: userFolder))
    }
  }

  /// As UTF-8.
  package func text() throws -> [UInt8] {
    switch self {
    case .builtIn(let text): Array(text.utf8)
    case .file(let path): try TextFile.read(path)
    }
  }

  var path: String? {
    if case .file(let path) = self { path } else { nil }
  }

  private static func savedFiles(in userFolder: UserFolder) -> [String] {
    [userFolder.path(of: .scenes), userFolder.path(of: .takes)].flatMap { (shelf: String) in
      Path.contents(of: shelf).map { shelf + "/" + $0 }
    }
  }

  private static func savedFile(named name: String, in folder: String, saved: UserFolder) throws -> String {
    let files = savedFiles(in: saved)
    if let file = files.first(where: { Path.stem(of: $0).matches(name) }) { return file }
    let names =
      BuiltIn.sceneNames + [BuiltIn.demoName, BuiltIn.calmName] + BuiltIn.overlayNames + files.map(Path.stem)
    let hint =
      Path.exists(Path.resolve(name, in: folder))
      ? "; for the file, write ./\(name)" : suggestion(for: name, among: names)
    throw Problem.badInput("no scene is named \(quoted(name))\(hint)")
  }
}

/// Finds the files that a scene in `folder` names.
package func pathLocator(in folder: String) -> PathLocator {
  { Path.absolute(Path.resolve($0, in: folder)) }
}

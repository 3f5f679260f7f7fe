import PhaseloopPosix

/// What a folder holds, to be looked up in any letter case. Strings match in any Unicode form.
struct FolderIndex {
  private let folder: String
  private let byLowerCase: [String: [String]]

  init(of folder: String, withHidden: Bool = false) {
    self.folder = folder
    byLowerCase = Dictionary(grouping: Path.contents(of: folder, withHidden: withHidden)) { $0.lowercased() }
  }

  func names(like name: String) -> [String] { byLowerCase[name.lowercased()] ?? [] }

  /// The paths of those that are there, and are plain files.
  func files(named wanted: [String]) -> [String] {
    wanted.flatMap(names(like:)).map { folder + "/" + $0 }.filter { FileStatus($0)?.isRegular == true }
  }
}

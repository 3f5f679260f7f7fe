import PhaseloopBase

#if canImport(FoundationEssentials)
  @_exported import FoundationEssentials
#else
  @_exported import Foundation
#endif

/// File names, and the folders that hold them.
package enum Path {
  package static func name(of path: String) -> String { url(path).lastPathComponent }

  package static func folder(of path: String) -> String {
    path.utf8.contains(slash) ? url(path).deletingLastPathComponent().relativePath : "."
  }

  /// In lower case and without the dot; empty if there is none. "Mr. Blue" and ".hidden" have none.
  package static func suffix(of path: String) -> String {
    // This is asked of every file in a music library, so it makes no URL.
    guard let name = path.utf8.split(separator: slash).last,
      let dot = name.dropFirst().lastIndex(of: UInt8(ascii: "."))
    else { return "" }
    let suffix = name[dot...].dropFirst()
    return suffix.contains(UInt8(ascii: " ")) ? "" : String(decoding: suffix, as: UTF8.self).lowercased()
  }

  /// The name without its folder and suffix.
  package static func stem(of path: String) -> String {
    suffix(of: path).isEmpty ? name(of: path) : url(path).deletingPathExtension().lastPathComponent
  }

  package static func resolve(_ path: String, in folder: String) -> String {
    path.utf8.first == slash || folder == "." ? path : folder + "/" + path
  }

  /// The path from the root with links followed, or `path` itself if nothing is there.
  package static func absolute(_ path: String) -> String {
    guard let resolved = realpath(path.systemName, nil) else { return path }
    defer { free(resolved) }
    return String(systemName: resolved)
  }

  /// Where a link leads, even if nothing is there yet. Any other path stays as it is.
  static func destination(of path: String) -> String {
    var path = path
    for _ in 0..<40 {
      var next = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
      guard readlink(path.systemName, &next, Int(PATH_MAX)) > 0 else { break }
      path = resolve(String(systemName: next), in: folder(of: path))
    }
    return path
  }

  /// Whether two paths name one file, which need not exist yet.
  package static func isSame(_ first: String, _ second: String) -> Bool {
    func whole(_ path: String) -> String { absolute(absolute(folder(of: path)) + "/" + name(of: path)) }
    return whole(first) == whole(second)
  }

  /// The paths that a `file:` URL may stand for, the likelier first, since not every program escapes what it should.
  /// Nil for any other address.
  package static func readings(ofURL address: String) -> [String]? {
    let prefixes = ["file://localhost/", "file:///", "file:/"]
    guard let prefix = prefixes.first(where: address.lowercased().hasPrefix) else { return nil }
    let escaped = "/" + address.dropFirst(prefix.count)
    return [escaped.unescaped, escaped]
  }

  package static func exists(_ path: String) -> Bool { FileStatus(path) != nil }

  package static func checkIsListable(_ folder: String) throws {
    try require(access(folder.systemName, R_OK | X_OK), or: "\(folder): cannot be read")
  }

  /// In order.
  package static func contents(of folder: String, withHidden: Bool = false) -> [String] {
    guard let handle = opendir(folder.systemName) else { return [] }
    defer { closedir(handle) }
    let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var names: [String] = []
    while let entry = readdir(handle) {
      names.append(String(systemName: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0 != "." && $0 != ".." && (withHidden || !$0.hasPrefix(".")) }.sorted()
  }

  package static func remove(_ path: String) throws {
    try require(unlink(path.systemName), or: "\(path): cannot be deleted")
  }

  /// With those above it. They may come to hold what a microphone heard, so they are their owner's alone.
  package static func makeFolder(_ path: String) throws {
    guard FileStatus(path)?.isFolder != true else { return }
    if !exists(folder(of: path)) { try makeFolder(folder(of: path)) }
    guard mkdir(path.systemName, 0o700) == 0 || FileStatus(path)?.isFolder == true else {
      throw Problem.failure("\(path): the folder cannot be made: \(systemError())")
    }
  }

  /// `STEM.SUFFIX` or, if that is taken, the first of `STEM-2.SUFFIX` and so on that is not.
  package static func unused(_ stem: String, suffix: String) -> String {
    (1...).lazy.map { stem + ($0 == 1 ? "" : "-\($0)") + "." + suffix }.first {
      FileStatus($0, followingLinks: false) == nil
    } ?? stem
  }

  /// Moves a damaged file out of the way, and returns where to.
  package static func setAside(_ path: String) throws -> String {
    let aside = unused(path, suffix: "damaged")
    try require(rename(path.systemName, aside.systemName), or: "\(path): cannot be set aside")
    return aside
  }

  /// Keeps other phaseloops from changing our files in a folder meanwhile. Some file systems have no locks.
  package static func whileLocked<Result>(_ folder: String, _ work: () throws -> Result) rethrows -> Result {
    let handle = File(descriptor: open(folder.systemName, O_RDONLY | O_CLOEXEC), name: folder)
    while flock(handle.descriptor, LOCK_EX) != 0, errno == EINTR {}
    defer { flock(handle.descriptor, LOCK_UN) }
    return try work()
  }

  private static let slash: UInt8 = UInt8(ascii: "/")

  /// The leading "./" keeps a name such as "~x" from meaning someone's home.
  private static func url(_ path: String) -> URL {
    URL(filePath: path.hasPrefix("~") ? "./" + path : path, directoryHint: .notDirectory)
  }
}

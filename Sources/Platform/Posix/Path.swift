import Diagnostics
import Numerics

/// File names, and the folders that hold them.
package enum Path {
  package static func name(of path: String) -> String {
    String(decoding: path.utf8.split(separator: slash).last ?? path.utf8[...], as: UTF8.self)
  }

  package static func folder(of path: String) -> String {
    guard let last = path.utf8.lastIndex(of: slash) else { return "." }
    return last == path.startIndex ? "/" : String(decoding: path.utf8[..<last], as: UTF8.self)
  }

  /// In lower case and without the dot; empty if there is none.
  package static func suffix(of path: String) -> String {
    let name: String = name(of: path)
    return name.lastIndex(of: ".").map { name[$0...].dropFirst().lowercased() } ?? ""
  }

  /// The name without its folder and suffix.
  package static func stem(of path: String) -> String {
    let name: String = name(of: path)
    return String(name[..<(name.lastIndex(of: ".") ?? name.endIndex)])
  }

  package static func resolve(_ path: String, in folder: String) -> String {
    path.utf8.first == slash || folder == "." ? path : folder + "/" + path
  }

  /// The path from the root with links followed, or `path` itself if nothing is there.
  package static func absolute(_ path: String) -> String {
    guard let resolved = realpath(path, nil) else { return path }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  /// Whether two paths name one file, which need not exist yet.
  package static func isSame(_ first: String, _ second: String) -> Bool {
    func whole(_ path: String) -> String { absolute(absolute(folder(of: path)) + "/" + name(of: path)) }
    return whole(first) == whole(second)
  }

  package static func exists(_ path: String) -> Bool { FileStatus(path) != nil }

  package static func contents(of folder: String) -> [String] {
    guard let listing = opendir(folder) else { return [] }
    defer { closedir(listing) }
    var names: [String] = []
    while let entry = readdir(listing), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
      names.append(String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { !$0.hasPrefix(".") }.sorted()
  }

  package static func makeFolder(_ path: String) throws {
    guard !exists(path) else { return }
    if folder(of: path) != path { try makeFolder(folder(of: path)) }
    guard mkdir(path, 0o777) == 0 || errno == EEXIST else {
      throw Problem.failure("\(path): the folder cannot be made: \(systemError())")
    }
  }

  private static let slash: UInt8 = UInt8(ascii: "/")
}

/// Enough about a file to tell that it was saved again, in place or by rename.
package struct FileStatus: Equatable, Sendable {
  package let isFolder: Bool
  package let isRegular: Bool
  private let identity: SIMD4<Int>

  package init?(_ path: String) {
    var status = stat()
    guard stat(path, &status) == 0 else { return nil }
    #if canImport(Glibc)
      let changed: timespec = status.st_ctim
    #else
      let changed: timespec = status.st_ctimespec
    #endif
    isFolder = status.st_mode & S_IFMT == S_IFDIR
    isRegular = status.st_mode & S_IFMT == S_IFREG
    identity = [Int(truncatingIfNeeded: status.st_ino), Int(status.st_size), changed.tv_sec, changed.tv_nsec]
  }
}

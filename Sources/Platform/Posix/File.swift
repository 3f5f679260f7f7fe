// It re-exports the C library, whose `read` and `write` the methods below would hide.
import PhaseloopBase

/// The system's words for the error that the last call left in `errno`.
func systemError(_ code: Int32 = errno) -> String { String(cString: strerror(code)) }

/// Throws the complaint, with the system's reason, unless a call has returned 0.
func require(_ status: Int32, or complaint: @autoclosure () -> String) throws {
  guard status == 0 else { throw Problem.failure("\(complaint()): \(systemError())") }
}

/// An open file or pipe, closed when the last owner lets go.
package final class File: Sendable {
  package let name: String
  package let descriptor: Int32

  package static let standardOutput: File = File(descriptor: 1, name: "standard output")
  package static let standardError: File = File(descriptor: 2, name: "standard error")

  init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  package convenience init(reading path: String) throws {
    // Opening a named pipe that nobody writes to would otherwise wait forever.
    let descriptor: Int32 = open(path.systemName, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else { throw Problem.badInput("\(path): cannot be read: \(systemError())") }
    _ = fcntl(descriptor, F_SETFL, 0)
    self.init(descriptor: descriptor, name: path)
    if FileStatus(path)?.isFolder == true { throw Problem.badInput("\(path): is a folder, not a file") }
  }

  /// Makes a new file, and fails if one is there. Errors speak of `name`.
  convenience init(creating path: String, name: String, permissions: mode_t) throws {
    let descriptor: Int32 = open(path.systemName, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions)
    guard descriptor >= 0 else { throw Problem.failure("\(name): cannot be written: \(systemError())") }
    self.init(descriptor: descriptor, name: name)
  }

  /// A file with no name, which goes when it is closed.
  package convenience init(holding bytes: [UInt8]) throws {
    guard let stream = tmpfile() else { throw Problem.failure("there is no room for a temporary file") }
    defer { fclose(stream) }
    let descriptor = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0)
    self.init(descriptor: descriptor, name: "/dev/fd/\(descriptor)")
    try write(bytes)
    seek(to: 0)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// Whether a path leads to this very file, as /dev/stdout does.
  package func isAt(_ path: String) -> Bool {
    var (own, other) = (stat(), stat())
    return fstat(descriptor, &own) == 0 && stat(path.systemName, &other) == 0
      && (own.st_dev, own.st_ino) == (other.st_dev, other.st_ino)
  }

  /// Some file systems have none.
  package func setPermissions(_ permissions: mode_t) { fchmod(descriptor, permissions) }

  /// The length in bytes; nil for a pipe.
  package var size: Int? {
    var status = stat()
    return fstat(descriptor, &status) == 0 && status.st_mode & S_IFMT == S_IFREG ? Int(status.st_size) : nil
  }

  /// Reads `count` bytes, or fewer at the end. With an `offset`, the file's own position stays put.
  package func read(upTo count: Int, at offset: Int? = nil) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: count) {
      (buffer: inout UnsafeMutableBufferPointer<UInt8>, filled: inout Int) in
      while filled < count, let start = buffer.baseAddress {
        let got: Int =
          if let offset {
            pread(descriptor, start + filled, count - filled, off_t(offset + filled))
          } else {
            PhaseloopBase.read(descriptor, start + filled, count - filled)
          }
        if got == 0 { break }
        if got < 0 && errno != EINTR { throw Problem.badInput("\(name): cannot be read: \(systemError())") }
        filled += max(got, 0)
      }
    }
  }

  package func seek(to offset: Int) { lseek(descriptor, off_t(offset), SEEK_SET) }

  package func write<Element: BitwiseCopyable>(_ elements: [Element]) throws {
    try elements.withUnsafeBytes(write)
  }

  package func write(_ bytes: UnsafeRawBufferPointer) throws {
    var done: Int = 0
    while done < bytes.count, let start = bytes.baseAddress {
      let wrote: Int = PhaseloopBase.write(descriptor, start + done, bytes.count - done)
      if wrote < 0 && errno != EINTR { throw Problem.failure("\(name): cannot be written: \(systemError())") }
      done += max(wrote, 0)
      if done < bytes.count, descriptor == 1 { try Interrupt.check() }
    }
  }

  package func write(_ text: String) throws { try write(Array(text.utf8)) }
}

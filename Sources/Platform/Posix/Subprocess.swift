import Dispatch
import PhaseloopBase
import Synchronization

/// Another program, started with no shell between, so that every argument is only text.
/// Dropped while it runs, it is killed.
package final class Subprocess {
  private let program: String
  private let identifier: pid_t
  private let errorTail: ErrorTail
  private var status: Int32?

  /// `files` maps the child's descriptors to ours. Standard input and output default to /dev/null.
  package init(_ program: String, _ arguments: [String], files: [Int32: File] = [:], cleansUp: Bool = false)
    throws
  {
    #if canImport(Glibc)
      var actions = posix_spawn_file_actions_t()
      var attributes = posix_spawnattr_t()
    #else
      var actions: posix_spawn_file_actions_t? = nil
      var attributes: posix_spawnattr_t? = nil
    #endif
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let words: [UnsafeMutablePointer<CChar>?] = ([program] + arguments).map { strdup($0) }
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
      for word in words { free(word) }
    }
    let errors = try Pipe(name: program)
    posix_spawn_file_actions_adddup2(&actions, errors.writer.descriptor, 2)
    for descriptor: Int32 in [0, 1] where files[descriptor] == nil {
      posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0)
    }
    for (descriptor, file) in files.sorted(by: { $0.key < $1.key }) {
      posix_spawn_file_actions_adddup2(&actions, file.descriptor, descriptor)
    }
    // In a group of its own, the child leaves Ctrl-C to us.
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP))
    var child: pid_t = 0
    let code: Int32 = withExtendedLifetime((errors, files)) {
      posix_spawnp(&child, program, &actions, &attributes, words + [nil], environ)
    }
    guard code == 0 else {
      throw Problem.failure(
        code == ENOENT
          ? "\(program) is not installed, or not on the PATH (on Debian: apt install \(program))"
          : "\(program) cannot be started: \(systemError(code))")
    }
    self.program = program
    identifier = child
    errorTail = try ErrorTail(draining: errors.reader)
  }

  deinit { stop() }

  /// Starts a program, to read its standard output. The pipe's other end closes on return, so that the
  /// output ends when the program does.
  package static func startReading(_ program: String, _ arguments: [String], outputName: String) throws -> (
    File, Subprocess
  ) {
    let pipe = try Pipe(name: outputName)
    return (pipe.reader, try Subprocess(program, arguments, files: [1: pipe.writer]))
  }

  /// Runs a program to its end, for a short answer on its standard output.
  package static func output(of program: String, _ arguments: [String]) throws -> String {
    let (reader, process) = try startReading(program, arguments, outputName: program)
    let bytes: [UInt8] = try reader.read(upTo: 1 << 18)
    try process.finish(within: 1)
    return String(decoding: bytes, as: UTF8.self)
  }

  package var isRunning: Bool {
    var result: Int32 = 0
    if status == nil, waitpid(identifier, &result, WNOHANG) == identifier { status = result }
    return status == nil
  }

  /// Nil while it runs, and after a signal.
  package var exitStatus: Int? { status.flatMap { $0 & 0x7F == 0 ? Int($0 >> 8 & 0xFF) : nil } }

  /// Whether a signal has ended it. ffmpeg answers those that it can catch with a status of 255.
  package var wasStopped: Bool { status.map { $0 & 0x7F != 0 || $0 >> 8 & 0xFF == 255 } ?? false }

  /// Lets everything else have the processor first.
  package func lowerPriority() {
    #if canImport(Glibc)
      setpriority(__priority_which_t(PRIO_PGRP.rawValue), id_t(identifier), 15)
    #else
      setpriority(PRIO_PGRP, id_t(identifier), 15)
    #endif
  }

  package func stop(politely: Bool = false) {
    guard isRunning else { return }
    kill(-identifier, politely ? SIGTERM : SIGKILL)
    var result: Int32 = 0
    while waitpid(identifier, &result, 0) < 0 && errno == EINTR {}
    status = result
  }

  /// Waits for the end, and throws the program's last words if it failed.
  package func finish(within seconds: Double = .infinity) throws {
    let deadline: Double = Host.now + seconds
    while isRunning {
      if Host.now > deadline { stop() }
      try Interrupt.check()
      Host.sleep(seconds: 0.002)
    }
    guard let status, status != 0 else { return }
    let signal: Int32 = status & 0x7F
    let how: String =
      signal == 0 ? "failed with status \(status >> 8 & 0xFF)" : "was killed by signal \(signal)"
    throw Problem.failure("\(program) \(how)" + (lastWords.isEmpty ? "" : ":\n" + lastWords))
  }

  /// The last lines of the error output, indented. Ask only after the program has ended.
  package var lastWords: String { errorTail.lines.map { "  " + $0 }.joined(separator: "\n") }

  /// The end of them. It does not wait.
  package var errorsSoFar: String { errorTail.text }
}

/// Reads a child's error output as fast as it comes, so that a flood cannot block it, and keeps the end.
private final class ErrorTail: Sendable {
  private let bytes: Mutex<[UInt8]> = Mutex([])
  private let drained: DispatchGroup = DispatchGroup()

  init(draining file: File) throws {
    drained.enter()
    try startThread { [self] in
      defer { drained.leave() }
      while let chunk = try? file.read(upTo: 4096), !chunk.isEmpty {
        bytes.withLock { $0 = Array(($0 + chunk).suffix(1200)) }
      }
    }
  }

  var text: String { bytes.withLock { String(decoding: $0, as: UTF8.self) } }

  var lines: [String] {
    _ = drained.wait(timeout: .now() + 1)
    // Of a line that was written over, such as a progress bar, only the last counts.
    return text.split { $0.isNewline && $0 != "\r" }.suffix(6).map {
      String($0.split(separator: "\r").last ?? "")
    }
  }
}

import PhaseloopBase
import Synchronization

/// Another program, started with no shell between, so that every argument is only text. It is ended when it is dropped,
/// on Ctrl-C, when it keeps us waiting too long, and when we end.
package final class Subprocess: Sendable {
  /// The seconds that it may keep us waiting.
  package enum Patience: Seconds, Sendable {
    /// For its next output. A sleeping drive wakes in this time.
    case answer = 20
    /// For work that may take long. Only the time in which it does none counts.
    case work = 60
    /// For another phaseloop, which looks after its own children.
    case endless = 1e18
  }

  private let program: String
  private let watch: ChildWatch

  /// `files` maps the child's descriptors to ours. Standard input and output default to /dev/null.
  /// One that `cleansUp` is asked to end, and not killed.
  package init(_ program: String, _ arguments: [String], files: [Int32: File] = [:], cleansUp: Bool = false)
    throws
  {
    try Interrupt.check()
    let errors = try Pipe(name: program)
    let null = File(descriptor: open("/dev/null", O_RDWR | O_CLOEXEC), name: "/dev/null")
    self.program = program
    watch = try ChildWatch(
      [program] + arguments,
      files: (0...max(2, files.keys.max() ?? 0)).map { $0 == 2 ? errors.writer : files[$0] ?? null },
      errors: errors.reader, stopSignal: cleansUp ? SIGTERM : SIGKILL)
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
    let bytes = try process.waiting(for: .answer) { try reader.read(upTo: 1 << 18) }
    try process.finish(within: 1)
    return String(decoding: bytes, as: UTF8.self)
  }

  package var isRunning: Bool { !watch.waitForEnd(seconds: 0) }

  /// Nil while it runs, and after a signal.
  package var exitStatus: Int? { status.flatMap { $0 & 0x7F == 0 ? Int($0 >> 8 & 0xFF) : nil } }

  /// Whether a signal has ended it. ffmpeg answers those that it can catch with a status of 255.
  package var wasStopped: Bool {
    exitStatus.map { $0 == 255 } ?? watch.state.withLock { $0.isKilled || $0.status != nil }
  }

  private var status: Int32? { watch.state.withLock { $0.status } }

  /// Lets everything else have the processor first.
  package func lowerPriority() {
    let group = id_t(watch.state.withLock { $0.identifier })
    #if canImport(Glibc)
      setpriority(__priority_which_t(PRIO_PGRP.rawValue), group, 15)
    #else
      setpriority(PRIO_PGRP, group, 15)
    #endif
  }

  /// Every read from it and write to it belongs in here. If that takes too long it is killed, which ends the wait.
  package func waiting<Result>(for patience: Patience, _ wait: () throws -> Result) rethrows -> Result {
    watch.state.withLock { $0.wait = ChildWatch.Wait(patience: patience) }
    defer { watch.state.withLock { $0.wait = nil } }
    return try wait()
  }

  package func stop() {
    watch.signal()
    watch.waitForEnd(seconds: 2)
  }

  /// Waits for the end, and throws the program's last words if it failed.
  package func finish(within seconds: Seconds = .infinity, patience: Patience = .answer) throws {
    let deadline = Host.now + seconds
    waiting(for: patience) {
      while !watch.waitForEnd(seconds: 0.05) {
        if Host.now > deadline || watch.state.withLock({ $0.isKilled }) { return stop() }
      }
    }
    try Interrupt.check()
    guard status != 0 else { return }
    let how =
      watch.state.withLock { $0.hasStalled }
      ? "stopped answering"
      : exitStatus.map { "failed with status \($0)" } ?? "was killed by signal \((status ?? SIGKILL) & 0x7F)"
    throw Problem.failure("\(program) \(how)" + (lastWords.isEmpty ? "" : ":\n" + lastWords))
  }

  /// The last lines of the error output, indented.
  package var lastWords: String {
    // Of a line that was written over, such as a progress bar, only the last counts.
    errorsSoFar.split { $0.isNewline && $0 != "\r" }.suffix(6).map {
      "  " + ($0.split(separator: "\r").last ?? "")
    }
    .joined(separator: "\n")
  }

  /// The end of them.
  package var errorsSoFar: String { watch.state.withLock { String(decoding: $0.errors, as: UTF8.self) } }
}

import Foundation
import PhaseloopBase

/// A running program. Foundation's `Process` can miss the end of one whose own children live on.
final class Child {
  let words: [String]
  private(set) var identifier: pid_t = 0
  private var result: Int32?

  /// Its output goes to `log` + ".out" and ".err".
  init(_ words: [String], in folder: String, environment: [String: String], log: String) throws {
    self.words = words
    for suffix in [".out", ".err"] { try Data().write(to: URL(fileURLWithPath: log + suffix)) }
    // `env` resets the signals that the test runner blocks, and sets the environment only for the program.
    let script: String =
      #"cd "$0" && exec >"$1.out" 2>"$1.err" </dev/null && shift && exec env --default-signal -i "$@""#
    let all: [String] = ["sh", "-c", script, folder, log] + environment.map { "\($0)=\($1)" } + words
    let arguments: [UnsafeMutablePointer<CChar>?] = all.map { strdup($0) }
    defer { for argument in arguments { free(argument) } }
    guard posix_spawnp(&identifier, "sh", nil, nil, arguments + [nil], environ) == 0 else {
      throw POSIXError(.ENOENT)
    }
  }

  var isRunning: Bool {
    var raw: Int32 = 0
    if result == nil, waitpid(identifier, &raw, WNOHANG) == identifier { result = raw }
    return result == nil
  }

  /// As a shell reports it: a signal counts from 128.
  var status: Int32 { result.map { $0 & 0x7F == 0 ? $0 >> 8 & 0xFF : 128 + $0 & 0x7F } ?? -1 }

  /// Gives it time to clear up after itself.
  func stop() {
    send(SIGTERM)
    send(SIGCONT)
    for _ in 0..<4000 where isRunning { usleep(5000) }
    send(SIGKILL)
  }

  func send(_ signal: Int32) {
    if isRunning { kill(identifier, signal) }
  }
}

import PhaseloopBase
import PhaseloopCSpawn

/// The machine and process that the program runs in.
package enum Host {
  /// An environment variable; an empty one counts as unset.
  package static func variable(_ name: String) -> String? {
    getenv(name).map { String(systemName: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  /// The processors that this process may use.
  package static var processorCount: Int {
    let mask = kernelLines(at: "/proc/self/status").first { $0.hasPrefix("Cpus_allowed:") }
    let allowed = mask?.drop { $0 != ":" }.compactMap(\.hexDigitValue).map(\.nonzeroBitCount).reduce(0, +)
    return max(1, min(allowed ?? .max, sysconf(Int32(_SC_NPROCESSORS_ONLN))))
  }

  /// Of one of Linux's reports on itself. Other systems have none.
  package static func kernelLines(at path: String) -> [Substring] {
    let bytes = (try? File(reading: path).read(upTo: 1 << 18)) ?? []
    return String(decoding: bytes, as: UTF8.self).split(separator: "\n")
  }

  /// Seconds on a clock that never steps, and stands still while the machine sleeps.
  package static var now: Double { (SuspendingClock.now - launch) / .seconds(1) }

  private static let launch: SuspendingClock.Instant = .now

  /// Left alone, glibc keeps what is freed, and a long show grows by the gaps. So large blocks go back to the system at
  /// once, and the gaps twice a minute. Smaller blocks stay meanwhile, since the limiter needs some anew for every frame.
  package static func returnFreedMemory() {
    #if canImport(Glibc)
      mallopt(M_TRIM_THRESHOLD, 4 << 20)
      mallopt(M_MMAP_THRESHOLD, 1 << 20)
      try? startThread {
        while true {
          sleep(seconds: 30)
          malloc_trim(0)
        }
      }
    #endif
  }

  /// How long some work takes.
  package static func timing(_ work: () throws -> Void) rethrows -> Double {
    let start = now
    try work()
    return now - start
  }

  /// For at most a minute.
  package static func sleep(seconds: Double) { usleep(UInt32(seconds.clamped(to: 0...60) * 1e6)) }

  /// The local date and time, fit for a file name: 2026-01-31-235959.
  package static var timestamp: String {
    var seconds: time_t = time(nil)
    var parts = tm()
    localtime_r(&seconds, &parts)
    var text: [CChar] = Array(repeating: 0, count: 32)
    strftime(&text, text.count, "%Y-%m-%d-%H%M%S", &parts)
    return String(systemName: text)
  }

  /// Without the program's name. Swift's own have lost any bytes that are not UTF-8. It also looks for them beside the
  /// environment, and finds none once a library has changed that while loading, as sdl2-compat does.
  package static var arguments: [String] {
    guard CommandLine.arguments.isEmpty else {
      return (1..<max(1, Int(CommandLine.argc))).compactMap {
        CommandLine.unsafeArgv[$0].map { String(systemName: $0) }
      }
    }
    let bytes = (try? File(reading: "/proc/self/cmdline").read(upTo: 1 << 22)) ?? []
    return bytes.split(separator: 0, omittingEmptySubsequences: false).dropFirst().dropLast().map {
      String(systemName: $0)
    }
  }

  package static var executablePath: String {
    Path.exists("/proc/self/exe")
      ? Path.absolute("/proc/self/exe") : CommandLine.arguments.first ?? "phaseloop"
  }

  /// If a library calls `exit` during `work`, `rescue` runs first, and the status is 1. It is for the main thread.
  package static func guardingExit(_ work: () throws -> Void, rescue: @escaping () -> Void) rethrows {
    atexit {
      guard let rescue = Host.rescue.take() else { return }
      rescue()
      Host.finish(status: 1, abruptly: true)
    }
    self.rescue = rescue
    defer { self.rescue = nil }
    try work()
  }

  nonisolated(unsafe) private static var rescue: (() -> Void)?

  /// An abrupt end skips the libraries' clean-up, which is unsafe while a thread is stuck in one of them.
  package static func finish(status: Int32, abruptly: Bool = false) -> Never {
    ChildWatch.stopAll()
    if abruptly { _exit(status) }
    exit(status)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Reads a file a line at a time. The next stretch is fetched in the background, so a window need not wait for it.
struct LineReader: Sendable {
  private let path: String
  private var file: File?
  private var ahead: BackgroundWork<Result<(File, [UInt8]), any Error>>?
  private var buffer: [UInt8] = []
  private var start: Int = 0
  private var fileOffset: Int = 0
  private var lineNumber: Int = 1

  init(path: String) { self.path = path }

  /// The next line opens the file again.
  mutating func close() {
    buffer = Array(buffer[start...])
    start = 0
    file = nil
    ahead = nil
  }

  /// A last line that was cut off is not an error, only the end.
  mutating func next() throws -> Field? {
    var searched: Int = start
    if ahead == nil { ahead = fetch() }
    while true {
      if let end = buffer[searched...].firstIndex(of: 0x0A) {
        let line: ArraySlice<UInt8> = buffer[start..<end]
        start = end + 1
        searched = end + 1
        defer { lineNumber += 1 }
        if line.allSatisfy({ $0 <= 0x20 }) { continue }
        return try parse(line)
      }
      buffer.removeFirst(start)
      start = 0
      searched = buffer.count
      guard buffer.count <= TakeFormat.longestLine else {
        throw Problem.badInput("\(path):\(lineNumber): the line is longer than the limit of 24 MB")
      }
      let (opened, more) = try (ahead ?? fetch()).wait().get()
      file = opened
      fileOffset += more.count
      ahead = more.isEmpty ? nil : fetch()
      buffer += more
      if more.isEmpty {
        start = buffer.count
        return try? parse(buffer[...])
      }
    }
  }

  private func fetch() -> BackgroundWork<Result<(File, [UInt8]), any Error>> {
    BackgroundWork { [file, path, fileOffset] in
      Result {
        let file = try file ?? File(reading: path)
        return (file, try file.read(upTo: 1 << 16, at: fileOffset))
      }
    }
  }

  private func parse(_ line: ArraySlice<UInt8>) throws -> Field {
    try Field(
      parsing: Array(line.trimmingPrefix([0xEF, 0xBB, 0xBF])), source: path, firstLine: lineNumber,
      locate: pathLocator(in: "."))
  }
}

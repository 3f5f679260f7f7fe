import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

struct LineReader: Sendable {
  private let path: String
  private var file: File?
  private var buffer: [UInt8] = []
  private var start: Int = 0
  private var fileOffset: Int = 0
  private var lineNumber: Int = 0

  init(path: String) { self.path = path }

  /// The next line opens the file again.
  mutating func close() {
    fileOffset -= buffer.count - start
    buffer = []
    start = 0
    file = nil
  }

  /// A last line that was cut off is not an error, only the end.
  mutating func next() throws -> Field? {
    var searched: Int = start
    while true {
      if let end = buffer[searched...].firstIndex(of: 0x0A) {
        let line: ArraySlice<UInt8> = buffer[start..<end]
        start = end + 1
        searched = end + 1
        lineNumber = lineNumber + 1
        if line.allSatisfy({ $0 <= 0x20 }) { continue }
        return try parse(line)
      }
      buffer.removeFirst(start)
      start = 0
      searched = buffer.count
      guard buffer.count <= TakeFormat.longestLine else {
        throw Problem.badInput("\(path):\(lineNumber + 1): the line is longer than the limit of 24 MB")
      }
      let file = try file ?? File(reading: path)
      self.file = file
      let more: [UInt8] = try file.read(upTo: 1 << 16, at: fileOffset)
      fileOffset += more.count
      buffer += more
      if more.isEmpty {
        start = buffer.count
        return try? parse(buffer[...])
      }
    }
  }

  private func parse(_ line: ArraySlice<UInt8>) throws -> Field {
    try Field(
      parsing: Array(line.dropFirst(line.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)), source: path,
      firstLine: lineNumber)
  }
}

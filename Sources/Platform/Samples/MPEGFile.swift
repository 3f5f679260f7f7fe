import PhaseloopBase
import PhaseloopCMpg123
import PhaseloopPosix

/// MP3 and its forerunners, through libmpg123. libsndfile uses that too, but lets it talk to the terminal, and stops
/// early in a file whose length was guessed or that was joined from several.
package final class MPEGFile: SampleSource {
  package let rate: Int
  package private(set) var position: Int = 0
  private let frameCount: Int
  private let isLengthStated: Bool
  private let file: File
  private let handle: OpaquePointer
  private var status: Int32 = MPG123_OK.rawValue

  /// Nil for any other kind of file.
  package init?(_ file: File) throws {
    guard try Self.beginsWithFrame(file), let handle = mpg123_new(nil, nil) else { return nil }
    var (rate, isStated) = (0, false)
    file.seek(to: 0)
    guard open_mpeg(handle, file.descriptor, &rate) else {
      mpg123_delete(handle)
      return nil
    }
    frameCount = mpeg_length(handle, &isStated)
    (self.file, self.handle, self.rate, isLengthStated) = (file, handle, rate, isStated)
  }

  deinit { mpg123_delete(handle) }

  package var statedLength: Seconds? { frameCount > 0 ? Double(frameCount) / Double(rate) : nil }

  package func read(frames count: Int) -> [SIMD2<Float>] {
    var frames = Array(repeating: SIMD2<Float>.zero, count: count)
    var byteCount = 0
    while byteCount == 0, count > 0, [MPG123_OK, MPG123_NEW_FORMAT].map(\.rawValue).contains(status) {
      status = mpg123_read(handle, &frames, 8 * count, &byteCount)
    }
    position += byteCount / 8
    // A damaged frame may be of any loudness.
    return frames.prefix(byteCount / 8).map { $0.clamped(lowerBound: [-8, -8], upperBound: [8, 8]) }
  }

  package func finish() -> String? {
    isLengthStated && position < frameCount - rate / 5 ? "  it ends before its header says" : nil
  }

  /// After any ID3 tags and their padding.
  private static func beginsWithFrame(_ file: File) throws -> Bool {
    var offset = 0
    while case let head = try file.read(upTo: 10, at: offset), head.count == 10, head.starts(with: "ID3".utf8)
    {
      offset += (head[5] & 0x10 == 0 ? 10 : 20) + head.suffix(4).reduce(0) { $0 << 7 | Int($1 & 0x7F) }
    }
    let start = Array(try file.read(upTo: 1 << 16, at: offset).drop { $0 == 0 }.prefix(2))
    // AAC's frames begin alike, with no layer, and so does UTF-16 text.
    return start.count == 2 && start[0] == 0xFF && start[1] >= 0xE0 && start[1] & 6 != 0 && start[1] != 0xFE
  }
}

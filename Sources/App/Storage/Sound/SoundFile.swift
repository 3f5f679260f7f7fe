import PhaseloopBase
import PhaseloopEngine
import Posix

/// A sound file, streamed. WAV is read directly; for anything else ffmpeg turns it into a WAV in a pipe.
package final class SoundFile: SoundStream {
  /// What such files are commonly called. The content decides how one is read.
  package static let suffixes: [String] = [
    "wav", "mp3", "flac", "ogg", "opus", "m4a", "aac", "mp4", "mov", "mkv", "webm",
  ]

  private let path: String
  private let reader: WAVReader
  private let decoder: Subprocess?
  private var resampler: Resampler

  package init(path: String) throws {
    self.path = path
    let file = try File(reading: path)
    guard let size = file.size, size > 0 else { throw Problem.badInput("\(path): the file is empty") }
    if let direct = try WAVReader(file) {
      guard direct.remaining > 0 else { throw Problem.badInput("\(path): the WAV holds no sound") }
      reader = direct
      decoder = nil
    } else {
      (reader, decoder) = try Self.decode(path)
    }
    resampler = Resampler(reader)
  }

  package func nextBlock() throws -> [Sample]? { try resampler.nextBlock() }

  package func skip(blocks: Int) { resampler.skip(blocks: blocks) }

  /// The exact length, and a warning if the file seems damaged. Compressed sound is decoded to find out,
  /// since its header only estimates.
  package static func measure(path: String) throws -> (length: Seconds, warning: String?) {
    let file = try SoundFile(path: path)
    guard let decoder = file.decoder else {
      return (Double(file.reader.remaining) / Double(file.reader.rate), nil)
    }
    let length: Seconds = Double(try file.reader.skip(frames: .max)) / Double(file.reader.rate)
    try finish(decoder, path: path)
    guard length > 0 else {
      throw Problem.badInput("\(path): holds no sound; it may be truncated\n\(decoder.lastWords)")
    }
    let words = Set<Substring>(decoder.lastWords.lowercased().split { !$0.isLetter })
    let isDamaged: Bool = !words.isDisjoint(with: [
      "error", "invalid", "partial", "truncated", "corrupt", "filesize", "prematurely",
    ])
    return (
      length,
      isDamaged
        ? "\(path): seems truncated or damaged; \(length.brief(2)) s can be read\n\(decoder.lastWords)" : nil
    )
  }

  private static func decode(_ path: String) throws -> (WAVReader, Subprocess) {
    // Only local files, whatever a playlist inside the file may name.
    let arguments: [String] = [
      "-nostdin", "-v", "warning", "-protocol_whitelist", "file", "-i", "file:" + path, "-map", "0:a:0",
      "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1",
    ]
    let (output, decoder) = try reporting(at: "\(path): is not a plain WAV") {
      try Subprocess.startReading("ffmpeg", arguments, outputName: path)
    }
    if let reader = try WAVReader(output) { return (reader, decoder) }
    try finish(decoder, path: path)
    throw Problem.badInput("\(path): holds no sound")
  }

  private static func finish(_ decoder: Subprocess, path: String) throws {
    do {
      try decoder.finish()
    } catch is Problem {
      throw Problem.badInput(
        "\(path): is not a sound file, has no sound in it, or is truncated; ffmpeg says:\n\(decoder.lastWords)"
      )
    }
  }
}

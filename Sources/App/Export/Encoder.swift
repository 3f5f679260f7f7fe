import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import Synchronization

/// One run of ffmpeg, fed frames on its standard input and sound on another pipe.
final class Encoder: Sendable {
  private struct BrokenPipe: Error {}

  private let frames: Mutex<File?>
  private let soundFailure: Mutex<(any Error)?> = Mutex(nil)

  /// Supplies the sound on a thread of its own.
  typealias SoundFeed = @Sendable (File) throws -> Void

  private init(frames: File) { self.frames = Mutex(frames) }

  /// `feed` is given the function that writes a frame. `arguments` follow the inputs.
  static func run(
    size: PixelSize, rate: FrameRate, sound: SoundFeed?, arguments: [String],
    feed: (_ write: @escaping @Sendable (FrameBuffer) throws -> Void) throws -> Void
  ) throws {
    let (encoder, ffmpeg) = try start(
      size: size, rate: rate, sound: sound, arguments: arguments)
    defer { ffmpeg.stop() }
    do {
      try feed { (buffer: FrameBuffer) in
        do {
          try ffmpeg.waiting(for: .work) { try encoder.frames.withLock { $0 }.map(buffer.write) }
        } catch is Problem {
          throw BrokenPipe()
        }
      }
    } catch is BrokenPipe {
      // A broken pipe only says that ffmpeg has gone. Its own words say why.
      encoder.frames.withLock { $0 = nil }
      try ffmpeg.finish(within: 2)
      throw Problem.failure("ffmpeg stopped before the last frame\n\(ffmpeg.lastWords)")
    }
    encoder.frames.withLock { $0 = nil }
    try ffmpeg.finish(patience: .work)
    if let error = encoder.soundFailure.withLock({ $0 }) { throw error }
    // Some versions exit with 0 after failing to write the end of a file.
    if ffmpeg.lastWords.split(whereSeparator: \.isNewline).contains(where: { $0.hasPrefix("  Error ") }) {
      throw Problem.failure("ffmpeg failed:\n\(ffmpeg.lastWords)")
    }
  }

  /// The pipes' other ends close on return, so that ffmpeg alone holds them.
  private static func start(size: PixelSize, rate: FrameRate, sound: SoundFeed?, arguments: [String]) throws
    -> (Encoder, Subprocess)
  {
    let pipe = try Pipe(name: "ffmpeg")
    pipe.writer.enlargePipe()
    let soundPipe: Pipe? = sound == nil ? nil : try Pipe(name: "ffmpeg")
    var inputs: [String] = [
      "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "\(size)", "-framerate", "\(rate)", "-i", "pipe:0",
    ]
    if sound != nil { inputs += ["-f", "s16le", "-ar", "\(Audio.rate)", "-ac", "2", "-i", "pipe:3"] }
    var files: [Int32: File] = [0: pipe.reader]
    files[3] = soundPipe?.reader
    let ffmpeg = try Subprocess(
      "ffmpeg", ["-nostdin", "-v", "error", "-xerror", "-y"] + inputs + arguments, files: files)
    let encoder = Encoder(frames: pipe.writer)
    if let sound, let writer = soundPipe?.writer {
      try startThread {
        do { try sound(writer) } catch { encoder.soundFailure.withLock { $0 = error } }
      }
    }
    return (encoder, ffmpeg)
  }
}

import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import Synchronization

/// One run of ffmpeg, fed frames on its standard input and sound on another pipe.
final class Encoder: Sendable {
  /// Supplies the sound on a thread of its own.
  typealias SoundFeed = @Sendable (File) throws -> Void

  private let ffmpeg: Subprocess
  private let frames: Mutex<File?>
  private let soundFailure: Mutex<(any Error)?> = Mutex(nil)

  /// `arguments` follow the inputs. The pipes' other ends close on return, so that ffmpeg alone holds them.
  init(size: PixelSize, rate: FrameRate, sound: SoundFeed?, arguments: [String]) throws {
    let pipe = try Pipe(name: "ffmpeg")
    pipe.writer.enlargePipe()
    let soundPipe = sound == nil ? nil : try Pipe(name: "ffmpeg")
    var inputs = [
      "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "\(size)", "-framerate", "\(rate)", "-i", "pipe:0",
    ]
    if sound != nil { inputs += ["-f", "s16le", "-ar", "\(Audio.rate)", "-ac", "2", "-i", "pipe:3"] }
    var files: [Int32: File] = [0: pipe.reader]
    files[3] = soundPipe?.reader
    ffmpeg = try Subprocess(
      "ffmpeg", ["-nostdin", "-v", "error", "-xerror", "-y"] + inputs + arguments, files: files)
    frames = Mutex(pipe.writer)
    guard let sound, let writer = soundPipe?.writer else { return }
    try startThread { [self] in
      do { try sound(writer) } catch { soundFailure.withLock { $0 = error } }
    }
  }

  func write(_ frame: FrameBuffer) throws {
    do {
      try ffmpeg.waiting(for: .work) { try frames.withLock { $0 }.map(frame.write) }
    } catch {
      // A broken pipe only says that ffmpeg has gone. Its own words say why.
      frames.withLock { $0 = nil }
      try ffmpeg.finish(within: 2)
      throw Problem.failure("ffmpeg stopped before the last frame\n\(ffmpeg.lastWords)")
    }
  }

  /// Call it after the last frame.
  func finish() throws {
    frames.withLock { $0 = nil }
    try ffmpeg.finish(patience: .work)
    if let error = soundFailure.withLock({ $0 }) { throw error }
    // Some versions exit with 0 after failing to write the end of a file.
    if ffmpeg.lastWords.split(whereSeparator: \.isNewline).contains(where: { $0.hasPrefix("  Error ") }) {
      throw Problem.failure("ffmpeg failed:\n\(ffmpeg.lastWords)")
    }
  }

  func stop() { ffmpeg.stop() }
}

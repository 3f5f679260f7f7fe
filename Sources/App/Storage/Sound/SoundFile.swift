import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopSamples

/// A sound file, streamed at the engine's rate. What no library here reads, ffmpeg turns into a WAV in a pipe.
package final class SoundFile: SoundStream {
  private let samples: any SampleSource
  private let resampler: TrackResampler?
  /// Converted and not yet given out.
  private var ready: ArraySlice<SIMD2<Float>> = []
  private var isDrained: Bool = false

  package init(path: String, from start: Int = 0) throws {
    let file = path == "-" && !Path.exists(path) ? nil : try File(reading: path)
    guard let file, let size = file.size else {
      throw Problem.badInput(
        "\(path): sound cannot come from a pipe or a device, as it is read more than once; save it to a file")
    }
    guard size > 0 else { throw Problem.badInput("\(path): the file is empty") }
    if let direct = try SampleFile(file) {
      guard direct.frameCount > 0 else { throw Problem.badInput("\(path): holds no sound") }
      samples = direct
    } else if let mpeg = try MPEGFile(file) {
      samples = mpeg
    } else {
      samples = try SoundDecoder(path: path)
    }
    let rate = samples.rate
    resampler =
      rate == Audio.rate ? nil : try reporting(at: path) { try TrackResampler(from: rate, to: Audio.rate) }
    try skip(to: start)
  }

  package func read(upTo count: Int) throws -> [Sample] {
    while ready.isEmpty, !isDrained {
      let input = samples.read(frames: max(1024, samples.rate / 30))
      isDrained = input.isEmpty
      // The pipe also ends when ffmpeg dies.
      if isDrained { _ = try samples.finish() }
      ready = ArraySlice(resampler?.convert(input) ?? input)
    }
    func quantized(_ value: Float) -> Int16 {
      Int16(Int((value * 32768).clamped(to: -32768...32767) + 32768.5) - 32768)
    }
    defer { ready = ready.dropFirst(count) }
    return ready.prefix(count).map { Sample(quantized($0.x), quantized($0.y)) }
  }

  /// What the file says of itself, if it does.
  package var statedLength: Seconds? { samples.statedLength }

  /// Reads it all, for its exact length, its map, and a warning if it seems damaged. `progress` is told the share that is
  /// done, and may throw to give up.
  package static func survey(path: String, progress: (Double) throws -> Void = { _ in }) throws -> (
    length: Seconds, song: SongMap, warning: String?
  ) {
    let file = try SoundFile(path: path)
    let expected = (file.statedLength ?? .infinity) * Double(file.samples.rate)
    var survey = Survey(rate: file.samples.rate)
    while case let frames = file.samples.read(frames: 16_384), !frames.isEmpty {
      // The same mix as for live sound, in which channels that are out of phase do not cancel.
      survey.hear(frames.map { 0.55 * $0.x + 0.45 * $0.y })
      try Interrupt.check()
      try progress(min(1, Double(file.samples.position) / max(1, expected)))
    }
    let length = Double(file.samples.position) / Double(file.samples.rate)
    let damage = try file.samples.finish()
    guard length > 0 else {
      throw Problem.badInput("\(path): holds no sound; it may be truncated\n\(damage ?? "")")
    }
    return (
      length, survey.finish(),
      damage.map { "\(path): seems truncated or damaged; \(length.brief(2)) s can be read\n\($0)" }
    )
  }

  /// Both rates have a sample on each whole second, so converting can start at one.
  private func skip(to start: Int) throws {
    let second = max(0, start / Audio.rate - 1)
    let frame = second * samples.rate
    while samples.position < frame, !samples.seek(to: frame),
      !samples.read(frames: min(frame - samples.position, 16_384)).isEmpty
    {
      try Interrupt.check()
    }
    _ = try read(start - second * Audio.rate)
  }
}

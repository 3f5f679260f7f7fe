import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopSamples

extension RenderJob {
  /// A loop's sound is played faster or slower by at most this, to fill a whole number of frames.
  private static let mostSpeedChange: Double = 0.03
  /// What a resampler is given of a loop's end, before the start.
  private static let runUp: Int = 2048

  var sampleCount: Int { Int((rate.position(ofFrame: frameCount) * Double(Audio.blockLength)).rounded()) }

  /// Makes this a loop of `length` seconds of its sound. Call it once the frames are known.
  package mutating func closeSound(length: Seconds, fit: SoundLoop.Fit) throws {
    guard input.hasSound else { return }
    let isNear = abs(length / duration - 1) <= Self.mostSpeedChange
    soundLoop = try SoundLoop(
      start: Int(startPosition), length: isNear ? Int((length * Double(Audio.rate)).rounded()) : sampleCount,
      fit: isNear ? fit : .loose, of: input.openSoundtrack)
  }

  /// Writes the sound under the frames, to the sample. Before a loop's come the last `lead` samples of it.
  func writeSound(to file: File, lead: Int) throws {
    let next = try soundSupply(lead: lead)
    var done = -lead
    while done < sampleCount {
      var samples = Array(try next().prefix(sampleCount - done))
      for index in samples.indices {
        let gain = fade.gain(at: Double(done + index) / Double(Audio.rate), end: duration)
        if gain < 1 {
          samples[index] = Sample(SIMD2<Double>(samples[index]) * gain, rounding: .toNearestOrEven)
        }
      }
      try file.write(samples)
      done += samples.count
    }
  }

  /// Each call gives more samples. A loop's come at the speed that makes one lap as long as the frames.
  private func soundSupply(lead: Int) throws -> () throws -> [Sample] {
    guard let loop = soundLoop, loop.length != sampleCount else {
      let first = Int((startPosition * Double(Audio.blockLength)).rounded())
      let stream = try soundLoop?.stream(from: -lead) ?? input.openSoundtrack(first)
      return { try stream.read() }
    }
    let stream = loop.stream(from: -Self.runUp)
    let resampler = try Resampler(from: loop.length, to: sampleCount)
    var early = (Self.runUp * sampleCount + loop.length / 2) / loop.length - lead
    return {
      let output = resampler.convert(try stream.read().map(SIMD2<Float>.init))
      defer { early = max(0, early - output.count) }
      return output.dropFirst(early).map {
        Sample(
          $0.clamped(lowerBound: [-32768, -32768], upperBound: [32767, 32767]), rounding: .toNearestOrEven)
      }
    }
  }
}

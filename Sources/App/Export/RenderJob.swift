import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Which frames of a timeline to draw.
package struct RenderJob: Sendable {
  /// Two milliseconds of samples fade at each end, which keeps the join of a loop from clicking.
  static let loopFade: Int = 96

  package let input: PlaybackInput
  package var size: PixelSize
  package var rate: FrameRate = FrameRate(60)
  package var start: Seconds = 0
  package var frameCount: Int = 1
  package var isLoop: Bool = false
  package var isTransparent: Bool = false
  package var captions: Captions?
  /// Whether a video has its songs' titles and artists as tags.
  package var namesSongs: Bool = false
  /// Shown for the first seconds of the video, and of each song after that.
  package var card: TitleCard?
  package var fade: Fade = Fade()
  /// The share of each frame's time over which its motion is blurred.
  package var shutter: Double = 0
  package var allowsFlashes: Bool = false

  package init(_ input: PlaybackInput, size: PixelSize) {
    self.input = input
    self.size = size
  }

  /// In ticks. A loop starts on a whole one.
  var startPosition: Double { isLoop ? Double(Tick.count(in: start)) : start * Double(Tick.rate) }

  /// The time since the first frame.
  func age(at position: Double) -> Seconds {
    position / Double(Tick.rate) - startPosition / Double(Tick.rate)
  }

  func time(ofFrame frame: Int) -> Seconds { Double(frame) / rate.perSecond }

  package var duration: Seconds { time(ofFrame: frameCount) }
  var sampleCount: Int { Int((rate.position(ofFrame: frameCount) * Double(Audio.blockLength)).rounded()) }

  /// Writes the sound under the frames, to the sample.
  func writeSound(to file: File) throws {
    guard let stream = try input.soundtrack() else { return }
    let first = Int((startPosition * Double(Audio.blockLength)).rounded())
    let count = sampleCount
    try stream.skip(blocks: first / Audio.blockLength)
    var done: Int = 0
    while done < count {
      let block: [Sample] = try stream.nextBlock() ?? Audio.silentBlock
      var samples: [Sample] = Array(
        block.dropFirst(done == 0 ? first % Audio.blockLength : 0).prefix(count - done))

      for index in samples.indices where isLoop {
        let distance = Int32(min(done + index, count - 1 - done - index, Self.loopFade))
        samples[index] = Sample(
          truncatingIfNeeded: SIMD2<Int32>(truncatingIfNeeded: samples[index]) &* distance
            / Int32(Self.loopFade))
      }
      for index in samples.indices {
        let gain = fade.gain(at: Double(done + index) / Double(Audio.rate), end: duration)
        if gain < 1 {
          samples[index] = Sample(SIMD2<Double>(samples[index]) * gain, rounding: .toNearestOrEven)
        }
      }
      try file.write(Audio.bytes(of: samples))
      done += samples.count
    }
  }
}

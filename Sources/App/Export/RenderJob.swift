import PhaseloopBase
import PhaseloopEngine

/// Which frames of a timeline to draw.
package struct RenderJob: Sendable {
  package var input: PlaybackInput
  package var size: PixelSize
  package var rate: FrameRate = FrameRate(60)
  package var start: Seconds = 0
  package var frameCount: Int = 1
  package var isLoop: Bool = false
  /// A player repeats every GIF, whether or not it is a loop.
  var isGIF: Bool = false
  var soundLoop: SoundLoop?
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

  /// The ticks of a loop that has sound or is composed. They are whole, so that every lap is the same.
  package var loopTicks: Range<Int> {
    let length =
      soundLoop.map { Double($0.length) / Double(Audio.blockLength) } ?? rate.position(ofFrame: frameCount)
    return Int(startPosition)..<Int(startPosition) + max(1, Int(length.rounded()))
  }

  /// The ticks that the show moves on by in so many frames. A loop's are spread over its own length.
  func span(ofFrames frames: Int) -> Double {
    guard isLoop, input.hasSound || input.timeline.isRound else { return rate.position(ofFrame: frames) }
    return Double(frames) * Double(loopTicks.count) / Double(frameCount)
  }

  /// The time since the first frame.
  func age(at position: Double) -> Seconds {
    (position / Double(Tick.rate) - startPosition / Double(Tick.rate)) * rate.position(ofFrame: 1)
      / span(ofFrames: 1)
  }

  func time(ofFrame frame: Int) -> Seconds { Double(frame) / rate.perSecond }

  package var duration: Seconds { time(ofFrame: frameCount) }
}

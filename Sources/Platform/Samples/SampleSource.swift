import PhaseloopBase

/// A file's sound, at its own rate.
package protocol SampleSource: AnyObject {
  var rate: Int { get }
  /// In frames.
  var position: Int { get }
  /// What the file claims, if anything.
  var statedLength: Seconds? { get }

  /// Up to `count` frames, mixed to stereo; none at the end.
  func read(frames count: Int) -> [SIMD2<Float>]
  /// Moves to a frame, or as far as the sound goes. Returns false for sound that has to be read through instead.
  func seek(to frame: Int) -> Bool
  /// Call it after the last frame. Returns what was wrong, if some of the sound could not be read.
  func finish() throws -> String?
}

extension SampleSource {
  package func seek(to frame: Int) -> Bool { false }
}

import Sound

/// A programme and a sound file, as one thing that can be played from its start any number of times.
package struct PlaybackInput: Sendable {
  package let timeline: Timeline
  package let soundPath: String?
  package let gain: Double?

  package init(_ timeline: Timeline, soundPath: String? = nil, gain: Double? = nil) {
    self.timeline = timeline
    self.soundPath = soundPath
    self.gain = gain
  }

  /// What an exported video carries.
  package func sound() throws -> (any SoundStream)? {
    if let soundPath { return try SoundFile(path: soundPath) }
    return timeline.hasSound ? TakeSoundtrack(timeline) : nil
  }

  package var hasSound: Bool { soundPath != nil || timeline.hasSound }
}

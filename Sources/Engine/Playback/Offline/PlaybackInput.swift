/// A timeline and a sound, as one thing that can be played from its start any number of times.
package struct PlaybackInput: Sendable {
  package let timeline: Timeline
  /// Opens the sound to answer, at its start.
  package var openSound: (@Sendable () throws -> any SoundStream)?
  package var gain: Double?
  /// Called now and then during long work, which it ends by throwing.
  package var checkpoint: @Sendable () throws -> Void = {}

  package init(_ timeline: Timeline) { self.timeline = timeline }

  /// What an exported video carries.
  package func soundtrack() throws -> (any SoundStream)? {
    try openSound?() ?? (timeline.hasSound ? TakeSoundtrack(timeline) : nil)
  }

  package var hasSound: Bool { openSound != nil || timeline.hasSound }
}

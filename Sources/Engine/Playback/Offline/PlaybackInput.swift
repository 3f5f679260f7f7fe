import PhaseloopBase

/// A timeline and a sound, as one thing that can be played from its start any number of times.
package struct PlaybackInput: Sendable {
  package let timeline: Timeline
  /// Opens the sound to answer, at its start.
  package var openSound: (@Sendable () throws -> any SoundStream)?
  package var gain: Double?
  /// The map of that sound; nil to hear it as live sound is heard.
  package var song: SongMap?
  /// Called now and then during long work, which it ends by throwing.
  package var checkpoint: @Sendable () throws -> Void = {}

  func place(atTick tick: Int) -> SongPlace? {
    openSound == nil ? nil : SongPlace(time: Tick.seconds(in: tick), in: song)
  }

  package init(_ timeline: Timeline) { self.timeline = timeline }

  /// What an exported video carries.
  package func soundtrack() throws -> (any SoundStream)? {
    try openSound?() ?? (timeline.hasSound ? TakeSoundtrack(timeline) : nil)
  }

  /// Whether that is a private take's.
  package var hasPrivateSound: Bool {
    openSound == nil && timeline.entries.contains { $0.take?.isPrivate == true }
  }

  package var hasSound: Bool { openSound != nil || timeline.hasSound }
}

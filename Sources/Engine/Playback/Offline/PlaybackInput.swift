import PhaseloopBase

/// A timeline and a sound, as one thing that can be played from its start any number of times.
package struct PlaybackInput: Sendable {
  package let timeline: Timeline
  /// Opens the sound to answer, at its start.
  package var openSound: (@Sendable () throws -> any SoundStream)?
  package var gain: Double?
  /// What is known of that sound.
  package var album: Album = Album()
  /// Called now and then during long work, which it ends by throwing.
  package var checkpoint: @Sendable () throws -> Void = {}

  func place(atTick tick: Int) -> SongPlace? {
    guard openSound != nil else { return nil }
    let time = Tick.seconds(in: tick)
    let track = album.track(at: time)
    return SongPlace(time: max(0, time - track.start), in: track.song, start: track.start)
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

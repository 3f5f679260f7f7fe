import PhaseloopBase

/// A timeline and a sound, as one thing that can be played from its start any number of times.
package struct PlaybackInput: Sendable {
  package let timeline: Timeline
  /// Opens the sound to answer.
  package var openSound: SoundStream.Opener?
  package var gain: Double?
  /// What is known of that sound.
  package var album: Album = Album()
  /// Called now and then during long work, which it ends by throwing.
  package var checkpoint: @Sendable () throws -> Void = {}

  /// The ticks of the sound that go round.
  private var loop: Range<Int>?

  func place(atTick tick: Int) -> SongPlace? {
    guard openSound != nil else { return nil }
    let time = Tick.seconds(in: loop.map { $0.lowerBound + (tick - $0.lowerBound) % $0.count } ?? tick)
    let track = album.track(at: time)
    var place = SongPlace(time: max(0, time - track.start), in: track.song, start: track.start)
    place.loop = loop.map {
      Tick.seconds(in: $0.lowerBound) - track.start...Tick.seconds(in: $0.upperBound) - track.start
    }
    return place
  }

  /// From the first of these ticks on, the same with its sound going round and round.
  func looping(_ ticks: Range<Int>) throws -> PlaybackInput {
    guard let openSound else { return self }
    let sound = try SoundLoop(
      start: ticks.lowerBound, length: ticks.count * Audio.blockLength, fit: .exact, of: openSound)
    var looped = self
    looped.loop = ticks
    looped.openSound = { sound.stream(from: $0 - ticks.lowerBound * Audio.blockLength) }
    return looped
  }

  package init(_ timeline: Timeline) { self.timeline = timeline }

  /// What an exported video carries.
  package var openSoundtrack: SoundStream.Opener {
    openSound ?? { [timeline] in try TakeSoundtrack(timeline, from: $0) }
  }

  /// Whether that is a private take's.
  package var hasPrivateSound: Bool {
    openSound == nil && timeline.entries.contains { $0.take?.isPrivate == true }
  }

  package var hasSound: Bool { openSound != nil || timeline.hasSound }
}

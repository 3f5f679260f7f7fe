import Sound

/// A programme and a sound file, as one thing that can be played from its start any number of times.
package struct Recording: Sendable {
  package let programme: Programme
  package let soundPath: String?
  package let gain: Double?

  package init(_ programme: Programme, soundPath: String? = nil, gain: Double? = nil) {
    self.programme = programme
    self.soundPath = soundPath
    self.gain = gain
  }

  /// What an exported video carries.
  package func sound() throws -> (any SoundStream)? {
    if let soundPath { return try SoundFile(path: soundPath) }
    return programme.hasSound ? ProgrammeSound(programme) : nil
  }

  package var hasSound: Bool { soundPath != nil || programme.hasSound }
}

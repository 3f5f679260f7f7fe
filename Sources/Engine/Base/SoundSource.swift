/// A microphone, a monitor of what some speakers play, or one program's stream to them.
package struct SoundSource: Equatable, Sendable {
  package struct Stream: Equatable, Sendable {
    package let number: UInt32
    /// The name of the program's file.
    package let binary: String?
    package let isPaused: Bool

    package init(number: UInt32, binary: String?, isPaused: Bool) {
      (self.number, self.binary, self.isPaused) = (number, binary, isPaused)
    }
  }

  /// What the sound system knows the device by. For a stream, that is the monitor of its speakers.
  package let identity: String
  package var name: String
  /// What the sound system knows them by; nil for a microphone.
  package let speakers: String?
  /// Whether it is the default microphone, or monitors the default speakers.
  package let isDefault: Bool
  package var stream: Stream?

  package init(identity: String, name: String, speakers: String? = nil, isDefault: Bool) {
    (self.identity, self.name, self.speakers, self.isDefault) = (identity, name, speakers, isDefault)
  }
}

extension [SoundSource] {
  /// Each once, whether it plays or is paused.
  package var programs: [String] { Set(filter { $0.stream != nil }.map(\.name)).sorted() }

  /// One device at most, or all of a program's streams that are playing.
  package func chosen(by choice: SoundChoice) -> [SoundSource] {
    let devices = filter { $0.stream == nil }
    let microphones = devices.filter { $0.speakers == nil }
    let device: SoundSource?
    switch choice {
    case .nothing: device = nil
    case .system: device = devices.first { $0.speakers != nil && $0.isDefault }
    case .mic: device = microphones.first(where: \.isDefault) ?? microphones.first
    case .device(let part):
      device = devices.first { $0.name.matches(part) } ?? devices.first { $0.name.mentions(part) }
    case .program(let name):
      // Only a whole name will do, since a part of one could let in a call.
      return filter {
        $0.stream?.isPaused == false && ($0.name.matches(name) || $0.stream?.binary?.matches(name) == true)
      }
    }
    return device.map { [$0] } ?? []
  }
}

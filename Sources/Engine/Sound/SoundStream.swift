/// Sound that is read in order, from the sample that it was opened at.
package protocol SoundStream: AnyObject {
  typealias Opener = @Sendable (_ start: Int) throws -> any SoundStream

  /// What is at hand of the next `count` samples. There are none only after the end.
  func read(upTo count: Int) throws -> [Sample]
}

extension SoundStream {
  /// Exactly so many samples. After the end there is silence.
  package func read(_ count: Int = Audio.blockLength) throws -> [Sample] {
    var samples: [Sample] = []
    while samples.count < count, case let more = try read(upTo: count - samples.count), !more.isEmpty {
      samples += more
    }
    return samples + repeatElement(.zero, count: count - samples.count)
  }
}

/// Reads a stream by samples, and not by blocks. After its end there is silence.
package struct SampleReader {
  private let stream: any SoundStream
  private var spare: ArraySlice<Sample> = []

  package init(_ stream: any SoundStream, from sample: Int) throws {
    self.stream = stream
    try stream.skip(blocks: sample / Audio.blockLength)
    _ = try read(sample % Audio.blockLength)
  }

  package mutating func read(_ count: Int) throws -> [Sample] {
    var samples: [Sample] = []
    while samples.count < count {
      if spare.isEmpty { spare = (try stream.nextBlock() ?? Audio.silentBlock)[...] }
      let taken = spare.prefix(count - samples.count)
      samples += taken
      spare = spare.dropFirst(taken.count)
    }
    return samples
  }
}

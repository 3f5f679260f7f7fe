import PhaseloopBase
import Testing

/// The left channel of a video, as ffmpeg decodes it, played three times over.
struct LoopSound {
  /// Of one lap.
  let count: Int
  let samples: [Double]

  init(_ video: String, in box: Sandbox) throws {
    let bytes = try box.run("ffmpeg -v error -i \(video) -map 0:a -af 'pan=mono|c0=c0' -f s16le -").bytes
    let lap = stride(from: 0, to: bytes.count, by: 2).map {
      Double(Int16(bytes[$0]) | Int16(Int8(bitPattern: bytes[$0 + 1])) << 8) / 32768
    }
    count = lap.count
    samples = lap + lap + lap
  }

  var length: Seconds { Double(count) / 48_000 }

  /// When the sound leaps out of a quiet tenth of a second.
  var strokes: [Seconds] {
    let loud = samples.indices.filter { abs(samples[$0]) > 0.3 }
    return zip([-48_000] + loud, loud).filter { $1 - $0 > 4800 }.map { Double($1) / 48_000 }
  }

  /// The loudness of each 20 ms near the join, in decibels beside that of the whole.
  var levelsAtJoin: [Double] {
    func power(_ range: Range<Int>) -> Double {
      samples[range].reduce(0) { $0 + $1 * $1 } / Double(range.count)
    }
    let whole = power(0..<count)
    return stride(from: count - 4800, to: count + 4800, by: 240).map {
      10 * log10(power($0..<$0 + 960) / whole)
    }
  }

  /// The sharpest bend of the wave near the join, over the sharpest elsewhere. A click is a sharp bend.
  var bendAtJoin: Double {
    func bend(_ range: Range<Int>) -> Double {
      range.map { abs(samples[$0 - 1] - 2 * samples[$0] + samples[$0 + 1]) }.max() ?? 0
    }
    return bend(count - 4800..<count + 4800) / bend(4800..<count - 4800)
  }
}

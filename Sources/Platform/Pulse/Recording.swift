import PhaseloopBase
import PhaseloopCPulse

/// The sound of one source, as 16-bit stereo. When the source goes, it ends: it never hears another.
package final class Recording {
  /// One stream waits for another for no more than this many samples.
  private static let mostLead: Int = 4096

  package let source: SoundSource
  private let server: SoundServer
  private let stream: OpaquePointer
  private var samples: [SIMD2<Int16>] = []

  package init?(_ source: SoundSource, on server: SoundServer, rate: Int) {
    guard let stream = server.makeStream(named: "visualizer", rate: rate) else { return nil }
    (self.source, self.server, self.stream) = (source, server, stream)
    if let played = source.stream, pa_stream_set_monitor_stream(stream, played.number) != 0 { return nil }
    let tenMilliseconds = UInt32(rate / 100 * 4)
    var buffer = pa_buffer_attr(
      maxlength: .max, tlength: .max, prebuf: .max, minreq: .max, fragsize: tenMilliseconds)
    let flags = PA_STREAM_DONT_MOVE.rawValue | PA_STREAM_ADJUST_LATENCY.rawValue
    guard pa_stream_connect_record(stream, source.identity, &buffer, pa_stream_flags_t(flags)) == 0 else {
      return nil
    }
  }

  deinit {
    pa_stream_disconnect(stream)
    pa_stream_unref(stream)
  }

  /// Takes what they have all read, and sums it.
  package static func mix(_ recordings: [Recording]) -> [SIMD2<Int16>] {
    let counts = recordings.map(\.samples.count)
    var sums = [SIMD2<Int32>](repeating: .zero, count: max(counts.min() ?? 0, (counts.max() ?? 0) - mostLead))
    for recording in recordings {
      let count = min(sums.count, recording.samples.count)
      for index in 0..<count { sums[index] &+= SIMD2(truncatingIfNeeded: recording.samples[index]) }
      recording.samples.removeFirst(count)
    }
    return sums.map { SIMD2(clamping: $0) }
  }

  /// Reads what has come since the last call. Returns false once it has ended.
  package func read() -> Bool {
    guard pa_stream_get_state(stream) != PA_STREAM_CREATING else { return true }
    // The server has been told not to move it. One that does so all the same is not listened to.
    guard pa_stream_get_state(stream) == PA_STREAM_READY,
      text(pa_stream_get_device_name(stream)) == source.identity
    else { return false }
    var start: UnsafeRawPointer?
    var length = 0
    while pa_stream_peek(stream, &start, &length) == 0, length > 0 {
      samples += (0..<length / 4).map {
        start?.loadUnaligned(fromByteOffset: 4 * $0, as: SIMD2<Int16>.self) ?? .zero
      }
      pa_stream_drop(stream)
    }
    return true
  }
}

import PhaseloopBase
import PhaseloopCPulse

/// The sound of one source, as 16-bit stereo. When the source goes, it ends: it never hears another.
package final class Recording {
  package let source: SoundSource
  private let server: SoundServer
  private let stream: OpaquePointer

  package init?(_ source: SoundSource, on server: SoundServer, rate: Int) {
    var format = pa_sample_spec(format: PA_SAMPLE_S16LE, rate: UInt32(rate), channels: 2)
    guard let stream = pa_stream_new(server.context, "visualizer", &format, nil) else { return nil }
    self.source = source
    self.server = server
    self.stream = stream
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

  /// What has come since the last call; nil once it has ended.
  package func read() -> [SIMD2<Int16>]? {
    guard pa_stream_get_state(stream) != PA_STREAM_CREATING else { return [] }
    // The server has been told not to move it. One that does so all the same is not listened to.
    guard pa_stream_get_state(stream) == PA_STREAM_READY,
      text(pa_stream_get_device_name(stream)) == source.identity
    else { return nil }
    var samples: [SIMD2<Int16>] = []
    var start: UnsafeRawPointer?
    var length = 0
    while pa_stream_peek(stream, &start, &length) == 0, length > 0 {
      samples += (0..<length / 4).map {
        start?.loadUnaligned(fromByteOffset: 4 * $0, as: SIMD2<Int16>.self) ?? .zero
      }
      pa_stream_drop(stream)
    }
    return samples
  }
}

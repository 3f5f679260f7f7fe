import PhaseloopCPulse

/// Measures how late some speakers play. PipeWire tells that only to a stream that plays on them, so this is one, with
/// no sound in it.
package final class LatencyProbe {
  /// Nil follows the default ones.
  package let speakers: String?
  private let server: SoundServer
  private let stream: OpaquePointer
  /// The last few. One of them may be from before a stream has made the speakers quick.
  private var readings: [Double] = [0, 0, 0]

  package init?(speakers: String?, on server: SoundServer, rate: Int) {
    guard let stream = server.makeStream(named: "latency probe", rate: rate) else { return nil }
    (self.speakers, self.server, self.stream) = (speakers, server, stream)
    // It must run without being given anything.
    var buffer = pa_buffer_attr(maxlength: .max, tlength: .max, prebuf: 0, minreq: .max, fragsize: .max)
    let flags = speakers == nil ? PA_STREAM_NOFLAGS : PA_STREAM_DONT_MOVE
    guard pa_stream_connect_playback(stream, speakers, &buffer, flags, nil, nil) == 0 else { return nil }
  }

  deinit {
    pa_stream_disconnect(stream)
    pa_stream_unref(stream)
  }

  /// In seconds.
  package var latency: Double { readings.sorted()[readings.count / 2] }

  /// Takes the answer to the last call, and asks again. Returns false once the stream has ended.
  package func measure() -> Bool {
    if let timing = pa_stream_get_timing_info(stream) {
      readings = readings.dropFirst() + [Double(timing.pointee.sink_usec) / 1e6]
    }
    pa_stream_update_timing_info(stream, nil, nil).map(pa_operation_unref)
    return PA_STREAM_IS_GOOD(pa_stream_get_state(stream)) != 0
  }
}

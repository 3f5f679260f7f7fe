import PhaseloopBase
import PhaseloopCPulse

/// A connection to PulseAudio, or to PipeWire's stand-in for it. Nothing here waits, so a server that hangs
/// holds nothing up: `poll` takes whatever it has sent.
package final class SoundServer {
  /// Nil until the server has answered.
  package private(set) var sources: [SoundSource]?
  /// Of the default speakers, in seconds.
  package var outputLatency: Double { latencies.sorted()[latencies.count / 2] }
  let context: OpaquePointer
  /// The last few readings. One of them may be from before a stream has made the speakers quick.
  private var latencies: [Double] = [0, 0, 0]
  private let loop: OpaquePointer
  private var isSubscribed: Bool = false
  private var isStale: Bool = true
  /// The answer that is coming in, if one is.
  private var incoming: [SoundSource]?
  private var defaults: (source: String?, sink: String?) = (nil, nil)

  package init() {
    loop = pa_mainloop_new()
    context = pa_context_new(pa_mainloop_get_api(loop), "phaseloop")
    pa_context_connect(context, nil, PA_CONTEXT_NOAUTOSPAWN, nil)
  }

  deinit {
    pa_context_disconnect(context)
    pa_context_unref(context)
    pa_mainloop_free(loop)
  }

  /// Whether there was no server, or it has ended.
  package var isGone: Bool { PA_CONTEXT_IS_GOOD(pa_context_get_state(context)) == 0 }

  package func poll() {
    for _ in 0..<4096 {
      if pa_context_get_state(context) == PA_CONTEXT_READY { ask() }
      guard pa_mainloop_iterate(loop, 0, nil) > 0 else { return }
    }
  }

  /// The answer comes with a later `poll`.
  package func measureLatency() {
    let this = Unmanaged.passUnretained(self).toOpaque()
    pa_context_get_sink_info_by_name(
      context, "@DEFAULT_SINK@",
      { _, sink, _, this in
        guard let sink, let server = SoundServer.from(this) else { return }
        server.latencies = server.latencies.dropFirst() + [Double(sink.pointee.latency) / 1e6]
      }, this
    ).map(pa_operation_unref)
  }

  private static func from(_ pointer: UnsafeMutableRawPointer?) -> SoundServer? {
    pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  private func ask() {
    let this = Unmanaged.passUnretained(self).toOpaque()
    func send(_ request: OpaquePointer?) { request.map(pa_operation_unref) }
    if !isSubscribed {
      isSubscribed = true
      pa_context_set_subscribe_callback(
        context, { _, _, _, this in SoundServer.from(this)?.isStale = true }, this)
      let topics = PA_SUBSCRIPTION_MASK_SOURCE.rawValue | PA_SUBSCRIPTION_MASK_SERVER.rawValue
      send(pa_context_subscribe(context, pa_subscription_mask_t(topics), nil, nil))
    }
    guard isStale, incoming == nil else { return }
    isStale = false
    incoming = []
    // The list is asked for once the defaults are known, since PipeWire may answer out of order.
    send(pa_context_get_server_info(context, { SoundServer.from($2)?.receive(defaults: $1?.pointee) }, this))
  }

  private func receive(defaults info: pa_server_info?) {
    defaults = (text(info?.default_source_name), text(info?.default_sink_name))
    let this = Unmanaged.passUnretained(self).toOpaque()
    pa_context_get_source_info_list(context, { SoundServer.from($3)?.receive(source: $1?.pointee) }, this)
      .map(pa_operation_unref)
  }

  /// Nil ends the list.
  private func receive(source info: pa_source_info?) {
    guard let info, let identity = text(info.name) else {
      sources = incoming.take()
      return
    }
    let isMonitor = info.monitor_of_sink != UInt32.max
    incoming?.append(
      SoundSource(
        identity: identity, name: text(info.description) ?? identity, isMonitor: isMonitor,
        isDefault: isMonitor ? text(info.monitor_of_sink_name) == defaults.sink : identity == defaults.source)
    )
  }
}

func text(_ characters: UnsafePointer<CChar>?) -> String? { characters.map { String(cString: $0) } }

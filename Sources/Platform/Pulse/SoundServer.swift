import PhaseloopBase
import PhaseloopCPulse
import PhaseloopPosix

/// A connection to PulseAudio, or to PipeWire's stand-in for it. Nothing here waits, so a server that hangs
/// holds nothing up: `poll` takes whatever it has sent.
package final class SoundServer: CallbackContext {
  private static let ownName: String = "phaseloop"

  /// Nil until the server has answered.
  package private(set) var sources: [SoundSource]?
  private let context: OpaquePointer
  private let loop: OpaquePointer
  private var isStale: Bool = true
  /// The answer that is coming in, if one is.
  private var incoming: [SoundSource]?
  /// Those of its sources that are monitors, by the numbers of their speakers.
  private var monitors: [UInt32: SoundSource] = [:]
  private var defaults: (source: String?, sink: String?) = (nil, nil)

  package init() {
    loop = pa_mainloop_new()
    context = pa_context_new(pa_mainloop_get_api(loop), Self.ownName)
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

  /// For 16-bit stereo.
  func makeStream(named name: String, rate: Int) -> OpaquePointer? {
    var format = pa_sample_spec(format: PA_SAMPLE_S16LE, rate: UInt32(rate), channels: 2)
    let properties = pa_proplist_new()
    defer { pa_proplist_free(properties) }
    // If what was asked for has just gone, PipeWire would give the microphone in its place.
    pa_proplist_sets(properties, "node.dont-fallback", "true")
    return pa_stream_new_with_proplist(context, name, &format, nil, properties)
  }

  private func ask() {
    guard isStale, incoming == nil else { return }
    // Only the first round of questions has no answer before it.
    if sources == nil {
      pa_context_set_subscribe_callback(
        context, { _, _, _, this in SoundServer.from(this)?.isStale = true }, asContext)
      let topics =
        PA_SUBSCRIPTION_MASK_SOURCE.rawValue | PA_SUBSCRIPTION_MASK_SERVER.rawValue
        | PA_SUBSCRIPTION_MASK_SINK_INPUT.rawValue
      send(pa_context_subscribe(context, pa_subscription_mask_t(topics), nil, nil))
    }
    isStale = false
    (incoming, monitors) = ([], [:])
    // Each question waits for the answer to the one before, since PipeWire may answer out of order.
    send(
      pa_context_get_server_info(context, { SoundServer.from($2)?.receive(defaults: $1?.pointee) }, asContext)
    )
  }

  private func receive(defaults info: pa_server_info?) {
    defaults = (text(info?.default_source_name), text(info?.default_sink_name))
    send(
      pa_context_get_source_info_list(
        context, { SoundServer.from($3)?.receive(source: $1?.pointee) }, asContext))
  }

  /// Nil ends the list.
  private func receive(source info: pa_source_info?) {
    guard let info, let identity = text(info.name) else {
      return send(
        pa_context_get_sink_input_info_list(
          context, { SoundServer.from($3)?.receive(stream: $1?.pointee) }, asContext))
    }
    let speakers = info.monitor_of_sink == .max ? nil : text(info.monitor_of_sink_name) ?? ""
    let source = SoundSource(
      identity: identity, name: text(info.description) ?? identity, speakers: speakers,
      isDefault: speakers.map { $0 == defaults.sink } ?? (identity == defaults.source))
    incoming?.append(source)
    if speakers != nil { monitors[info.monitor_of_sink] = source }
  }

  private func receive(stream info: pa_sink_input_info?) {
    guard let info else {
      sources = incoming.take()
      return
    }
    let binary = text(pa_proplist_gets(info.proplist, PA_PROP_APPLICATION_PROCESS_BINARY))
    guard var source = monitors[info.sink],
      let name = text(pa_proplist_gets(info.proplist, PA_PROP_APPLICATION_NAME)) ?? binary,
      name != Self.ownName
    else { return }
    // It is shown, and then typed back.
    source.name = name.inert().trimmed
    source.stream = SoundSource.Stream(number: info.index, binary: binary, isPaused: info.corked != 0)
    incoming?.append(source)
  }

  private func send(_ request: OpaquePointer?) { request.map(pa_operation_unref) }
}

func text(_ characters: UnsafePointer<CChar>?) -> String? { characters.map { String(cString: $0) } }

import PhaseloopBase
import PhaseloopCSndFile

/// Changes the rate of stereo sound, through libsamplerate.
package final class Resampler {
  private let state: OpaquePointer
  private let ratio: Double

  package init(from: Int, to: Int) throws {
    ratio = Double(to) / Double(from)
    var code: Int32 = 0
    guard src_is_valid_ratio(ratio) != 0, let state = src_new(Int32(SRC_SINC_MEDIUM_QUALITY), 2, &code) else {
      throw Problem.badInput("sound at \(from) Hz cannot be converted")
    }
    self.state = state
  }

  deinit { src_delete(state) }

  /// The output lags a little, until an empty `input` marks the end.
  package func convert(_ input: [SIMD2<Float>]) -> [SIMD2<Float>] {
    // The spare frame keeps an empty input from being a null pointer.
    (input + [.zero]).withUnsafeBytes { (values: UnsafeRawBufferPointer) in
      let room = UnsafeMutablePointer<Float>.allocate(capacity: 2 * 4096)
      defer { room.deallocate() }
      var data = SRC_DATA(
        data_in: values.assumingMemoryBound(to: Float.self).baseAddress, data_out: room,
        input_frames: input.count, output_frames: 4096, input_frames_used: 0, output_frames_gen: 0,
        end_of_input: input.isEmpty ? 1 : 0, src_ratio: ratio)
      var output: [SIMD2<Float>] = []
      while src_process(state, &data) == 0, data.input_frames_used + data.output_frames_gen > 0 {
        data.data_in += 2 * data.input_frames_used
        data.input_frames -= data.input_frames_used
        output += (0..<data.output_frames_gen).map { SIMD2(room[2 * $0], room[2 * $0 + 1]) }
      }
      return output
    }
  }
}

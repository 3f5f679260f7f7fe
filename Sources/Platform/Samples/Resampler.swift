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

  /// Forgets what came before.
  package func reset() { src_reset(state) }

  /// The output lags a little, until an empty `input` marks the end.
  package func convert(_ input: [SIMD2<Float>]) -> [SIMD2<Float>] {
    // The spare value keeps an empty input from being a null pointer.
    var values = Array(repeating: Float(0), count: 2 * input.count + 1)
    for (index, frame) in input.enumerated() {
      values[2 * index] = frame.x
      values[2 * index + 1] = frame.y
    }
    var room = Array(repeating: Float(0), count: 2 * 4096)
    var output: [SIMD2<Float>] = []
    var used = 0
    while true {
      var data = SRC_DATA()
      data.src_ratio = ratio
      data.end_of_input = input.isEmpty ? 1 : 0
      data.input_frames = input.count - used
      data.output_frames = room.count / 2
      values.withUnsafeBufferPointer { (values: UnsafeBufferPointer<Float>) in
        room.withUnsafeMutableBufferPointer { (room: inout UnsafeMutableBufferPointer<Float>) in
          data.data_in = values.baseAddress?.advanced(by: 2 * used)
          data.data_out = room.baseAddress
          src_process(state, &data)
        }
      }
      guard data.input_frames_used + data.output_frames_gen > 0 else { return output }
      used += data.input_frames_used
      output += (0..<data.output_frames_gen).map { SIMD2(room[2 * $0], room[2 * $0 + 1]) }
    }
  }
}

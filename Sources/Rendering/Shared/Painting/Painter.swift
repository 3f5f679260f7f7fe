import PhaseloopBase

/// Makes pixels of draw lists of one size, and keeps their trails and smoke: on the processor, or on a GPU.
package protocol Painter: AnyObject {
  var size: PixelSize { get }
  /// Of the frames that it draws into.
  var format: PixelFormat { get }
  /// Whether the last picture had to leave something out.
  var isThinned: Bool { get }
  var scales: Scales { get }
  var smoke: any SmokeLayer { get }
  /// How much of the smoke shows, while it is brought in.
  var smokeOpacity: Float { get set }

  /// Adds to the trails a picture that falls between two frames.
  func stamp(_ list: DrawList, step: TrailStep)
  func draw(_ list: DrawList, step: TrailStep, into frame: FrameBuffer)
}

import Sound

/// What the window hears: the source that `--audio` named, or for a while a file that was dropped on it.
struct AudioInput {
  private let gain: Double?
  /// The device to go back to after a dropped file.
  private let usualDevice: String?
  private var source: (any AudioSource)?
  private var analyzer: Analyzer
  private var isDropped: Bool = false
  /// The `listening` meter on its way down, in the 255ths that a take stores.
  private var afterglow: Int = 0

  init(_ source: (any AudioSource)?, gain: Double?) {
    self.gain = gain
    self.source = source
    usualDevice = (source as? CaptureSource)?.source
    analyzer = Analyzer(gain: gain)
  }

  var isListening: Bool { source != nil }

  mutating func play(dropped file: FileSource) {
    source = file
    analyzer = Analyzer(gain: gain)
    isDropped = true
  }

  /// Nil when nothing new was heard in this tick.
  mutating func nextFrame(telling announce: (String) -> Void) -> SoundFrame? {
    if isDropped, source?.isOver == true {
      source = usualDevice.map(CaptureSource.init)
      isDropped = false
      afterglow = 255
    }
    if let source { return source.nextBlocks(telling: announce).map { analyzer.analyze($0) }.last }
    guard afterglow > 0 else { return nil }
    afterglow -= 3
    return SoundFrame(listening: Float(afterglow) / 255)
  }
}

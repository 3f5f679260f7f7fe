import PhaseloopBase

/// Turns each tick's samples into a `SoundFrame`, and follows the music's pulse.
package struct Analyzer: Sendable {
  /// How long to run before a moment to get the same frame there as a run from the start.
  static let memory: Seconds = 60

  /// Each tick a value falls to this share of itself: to a twentieth in 0.3 s.
  private static let fall: Float = 0.92
  /// This share of the loudest counts as full, so that an ordinary beat of the loud part fills the picture.
  private static let headroom: Float = 0.8
  /// A range that holds less than this share of the whole is not boosted to full.
  private static let leastShares: SIMD4<Float> = [1, 0.3, 0.25, 0.08]
  /// After this much silence, `listening` falls to 0 over the time of a drift.
  private static let patience: Int = Tick.count(in: 3)
  private static let drift: Int = Tick.count(in: 2)

  private let fixedGain: Float?

  private var loudness: LoudnessMeter = LoudnessMeter()
  private var gains: [AutomaticGain] = LoudnessMeter.meters.map { _ in AutomaticGain() }
  private var bands: BandMeter = BandMeter()
  private var bandGain: AutomaticGain = AutomaticGain()
  private var peakGain: AutomaticGain = AutomaticGain()
  private var gate: NoiseGate = NoiseGate()
  private var ear: Ear = Ear(.live)
  private var band: BandMeters = BandMeters()
  private var drive: DriveMeter = DriveMeter()
  private var energy: EnergyMeter = EnergyMeter()

  private var tracker: BeatTracker = BeatTracker()
  private var drops: DropDetector = DropDetector()
  /// The last half minute or so, as a whole song would be heard.
  private(set) var features: SongFeatures = SongFeatures(rate: Audio.rate)
  private var silentTicks: Int = 0
  private var scope: Scope = Scope()
  private var frame: SoundFrame = SoundFrame(listening: 1)

  /// With a `gain`, a full-scale sine reads as that much. Without, gain is automatic.
  package init(gain: Double? = nil) { fixedGain = gain.map(Float.init) }

  /// Where the beat is at the end of the last block.
  var pulse: Pulse { tracker.pulse }

  package mutating func analyze(_ block: [Sample]) -> SoundFrame { analyze(block, knowing: nil, at: nil) }

  /// What is `known` of the band, from a song's transcript, saves listening for it.
  mutating func analyze(_ block: [Sample], knowing known: Playing?, at place: SongPlace?) -> SoundFrame {
    loudness.hear(block)
    bands.hear(middle: loudness.middle, side: loudness.side)
    for lane in gains.indices { gains[lane].follow(loudness.loudness[lane]) }
    bandGain.follow(bands.bands.max())
    peakGain.follow(loudness.peak)
    let isSound = gate.isOpen(
      loudness: loudness[.level], upper: loudness[.mid] + loudness[.treble], peak: loudness.peak,
      isTonal: bands.isTonal || bands.hasNotes)
    let isOpen = isSound || fixedGain != nil
    let heard = known ?? ear.hear(loudness.mono)
    let playing = isOpen || known != nil ? heard : Playing()
    let isKick = playing.strokes.contains { $0.player == .kick }

    for meter in LoudnessMeter.meters { frame[meter] *= Self.fall }
    frame[.beat] = isKick ? 1 : frame[.beat] * Self.fall
    band.show(playing, in: &frame)
    frame.bands *= Self.fall
    if isOpen { raiseMeters() }
    energy.hear(loudness: isSound ? loudness[.level] : 0, bands: frame.bands, isKick: isKick)
    frame[.energy] = energy.energy
    drops.hear(bass: loudness[.bass], whole: loudness[.level], full: gains[0].reference, isSound: isSound)
    frame[.drop] = SoundFrame.drop(after: drops.secondsSinceDrop * Beat.usualTempo / 60)
    // Sound is answered at once. Silence has to last before scenes go back to moving by themselves.
    silentTicks = isOpen ? max(0, min(silentTicks, Self.patience + Self.drift) - 16) : silentTicks + 1
    frame[.listening] = Float(ease(1 - Double(silentTicks - Self.patience) / Double(Self.drift)))
    features.hear(loudness.mono)
    features.band.add(playing, from: ear)
    if features.length > 40 { features.forget(allBut: 36) }
    tracker.hear(bands.bands, isSound: isSound, isKick: isKick)

    var result = frame
    result.gain = isOpen ? fixedGain ?? 1 / peakGain.reference : 0
    result.samples = block
    if let place { place.song?.inform(&result, at: place) }
    drive.show(playing, loudness: isOpen ? loudness[.level] : 0, in: &result)
    result.quantize()
    scope.trace(&result)
    return result
  }

  private mutating func raiseMeters() {
    let fullScaleSine: Float = 0.7071
    for (lane, meter) in LoudnessMeter.meters.enumerated() {
      let loudest = max(gains[lane].reference, gains[0].reference * Self.leastShares[lane])
      let full = fixedGain.map { fullScaleSine / $0 } ?? loudest * Self.headroom
      frame[meter] = max(frame[meter], min(1, loudness[meter] / full))
    }
    let gain = fixedGain ?? 1 / (bandGain.reference * Self.headroom)
    frame.bands = pointwiseMax(frame.bands, pointwiseMin(bands.bands * gain, .one))
  }
}

import PhaseloopBase

/// What is kept of a song to find its beats, bars and sections. Ten hours of it take about 50 MB.
struct SongFeatures: Sendable {
  /// A hundredth of a second.
  struct Frame: Sendable {
    /// How much is new in four ranges, from the bass up, in 128ths.
    let rises: SIMD4<UInt8>
    /// The whole and the bass, in `level`s.
    let levels: SIMD2<UInt8>
  }

  static let frameRate: Double = 100
  static let framesPerSlice: Int = 10

  private(set) var frames: [Frame] = []
  /// The spectrum of each tenth of a second, in `level`s.
  private var slices: [SIMD16<UInt8>] = []
  var band: Transcript = Transcript()

  private let rate: Int
  private var transform: FourierTransform
  /// The first bin of each of 32 bands, and the end of the last.
  private let edges: [Int]
  /// The window of the last frame, and what has been heard since.
  private var samples: [Float]
  private var frameCount: Int = 0
  private var meanBand: Float = 0
  /// The compressed spectra of the last two frames.
  private var older: SIMD32<Float> = .zero
  private var newer: SIMD32<Float> = .zero
  private var sliceSum: SIMD32<Float> = .zero

  /// For mono sound with this many samples a second.
  init(rate: Int) {
    self.rate = rate
    let size = 1 << Int(log2(Double(rate) / 22).rounded()).clamped(to: 8...15)
    transform = FourierTransform(size: size, rate: rate)
    edges = (1...32).reduce(into: [2]) { [step = transform.hertzPerBin] (edges: inout [Int], band: Int) in
      edges.append(
        min(size / 4, max(edges[band - 1] + 1, Int(40 * pow(250, Double(band) / 32) / step + 0.5))))
    }
    samples = Array(repeating: 0, count: size)
  }

  var length: Seconds { Double(frames.count) / Self.frameRate }

  /// A power as a count of half decibels, from 0 for silence to 240 for full scale.
  static func level(of power: Float) -> UInt8 { UInt8((240.5 + 20 * log10(power)).clamped(to: 0...255)) }

  static func power(of level: UInt8) -> Float { powers[Int(level)] }

  private static let powers: [Float] = (0...255).map { pow(10, (Float($0) - 240) / 20) }

  mutating func hear(_ more: [Float]) {
    samples += more
    var used = transform.size
    func start(ofFrame frame: Int) -> Int { frame * rate / Int(Self.frameRate) }
    while case let end = used + start(ofFrame: frameCount + 1) - start(ofFrame: frameCount),
      end <= samples.count
    {
      used = end
      addFrame(endingAt: end)
      if frameCount % Self.framesPerSlice == 0 { addSlice() }
    }
    samples.removeFirst(used - transform.size)
  }

  /// Drops whole slices from the start, until about `seconds` are left.
  mutating func forget(allBut seconds: Seconds) {
    let count = max(0, slices.count - Int(seconds * Self.frameRate) / Self.framesPerSlice)
    band.forget(first: Double(count * Self.framesPerSlice) / Self.frameRate)
    slices.removeFirst(count)
    frames.removeFirst(count * Self.framesPerSlice)
  }

  private mutating func addFrame(endingAt end: Int) {
    frameCount += 1
    transform.transform(samples, endingAt: end)
    var powers = SIMD32<Float>.zero
    for band in powers.indices { powers[band] = transform.power[edges[band]..<edges[band + 1]].reduce(0, +) }
    let bands = powers.squareRoot()
    meanBand += (bands.sum() / 32 - meanBand) / min(Float(frameCount), 4 * Float(Self.frameRate)) + 1e-20
    var compressed = bands / (2 * meanBand + 1e-5)
    for band in compressed.indices { compressed[band] = log(1 + compressed[band]) }
    // The first frames rise only because the window is filling.
    let rises = frameCount > 5 ? pointwiseMax(compressed - older, .zero) : .zero
    func rise(_ range: Range<Int>) -> UInt8 {
      UInt8(min(255, range.reduce(0) { $0 + rises[$1] } / Float(range.count) * 128 + 0.5))
    }
    frames.append(
      Frame(
        rises: SIMD4(rise(0..<4), rise(4..<10), rise(10..<20), rise(20..<32)),
        levels: SIMD2(Self.level(of: powers.sum()), Self.level(of: powers.lowHalf.lowHalf.lowHalf.sum()))))
    older = newer
    newer = compressed
    sliceSum += powers
  }

  private mutating func addSlice() {
    let powers = (sliceSum.evenHalf + sliceSum.oddHalf) / Float(Self.framesPerSlice)
    slices.append(SIMD16(powers.indices.map { Self.level(of: powers[$0]) }))
    sliceSum = .zero
  }

  func frames(from start: Seconds, to end: Seconds) -> ArraySlice<Frame> {
    frames[(Int(start * Self.frameRate)..<Int(max(start, end) * Self.frameRate)).clamped(to: frames.indices)]
  }

  /// The mean spectrum in decibels, with what is far below the loudest band counted as silence.
  func timbre(from start: Seconds, to end: Seconds) -> SIMD16<Float> {
    func slice(at time: Seconds) -> Int { Int(time * Self.frameRate / Double(Self.framesPerSlice) + 0.5) }
    let own = slices[
      (slice(at: start)..<max(slice(at: start) + 1, slice(at: end))).clamped(to: slices.indices)]
    var powers = SIMD16<Float>.zero
    for slice in own {
      for band in slice.indices { powers[band] += Self.power(of: slice[band]) / Float(own.count) }
    }
    let floor = powers.max() * 1e-3 + 1e-8
    return SIMD16(powers.indices.map { 10 * log10(powers[$0] + floor) })
  }
}

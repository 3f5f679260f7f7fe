import PhaseloopBase

/// Reads one meter for formulas, now or in the past. That is what was heard or, as far as there was nothing to hear, what the
/// beat alone can give.
struct MeterReader {
  /// How much there was to hear at a moment.
  struct Source {
    let listening: Double
    let houseShare: Double
    let hearsBand: Double
    /// How far `hit` is what was played. A jam has that even in silence.
    let hitShare: Double

    @inline(__always) init(_ heard: (Meter) -> Double) {
      listening = heard(.listening)
      houseShare = (1 - listening) * (1 - heard(.tacet))
      hearsBand = heard(.hearsBand)
      hitShare = hearsBand * max(listening, heard(.tacet))
    }
  }

  /// `drive` with no sound.
  private static var idleDrive: Double { 0.6 }

  private let meter: Meter
  private let isSoft: Bool
  private let past: MeterRecord
  private let ticksAgo: Double
  private let beat: Beat
  private let house: HouseBand
  /// Nearly always, the source is the same as far back as a formula can look, and need not be looked up for each sample.
  private let onlySource: Source?

  @inline(__always) init(_ meter: Meter, isSoft: Bool, _ variables: borrowing Variables) {
    self.meter = meter
    self.isSoft = isSoft
    past = variables.past
    ticksAgo = variables.readings.ticksAgo.clamped(to: 0...Double(MeterPast.capacity))
    beat = Beat(count: variables[.beats], bpm: variables[.bpm])
    house = HouseBand(period: variables.closing(beats: HouseBand.beats))
    onlySource =
      past.hasOneSource(for: ticksAgo + MeterPast.reach * Double(Tick.rate))
      ? Source { [past] in past.value(of: $0, ticksAgo: 0, isSoft: false) } : nil
  }

  @inline(__always) func value(secondsAgo: Seconds) -> Double {
    guard !secondsAgo.isNaN else { return .nan }
    let seconds = secondsAgo.clamped(to: 0...MeterPast.reach)
    let ticks = ticksAgo + seconds * Double(Tick.rate)
    let source = onlySource ?? Source { past.value(of: $0, ticksAgo: ticks, isSoft: false) }
    return value(from: source, beatsAgo: seconds * beat.bpm / 60) {
      past.value(of: $0, ticksAgo: ticks, isSoft: isSoft)
    }
  }

  /// The same for many moments. What was heard alone, and the house band alone, each have a tight loop.
  func values(
    secondsAgo: UnsafePointer<Double>, into results: UnsafeMutablePointer<Double>,
    spare: UnsafeMutablePointer<Double>, count: Int
  ) {
    let isHoused = meter.isOfBand && onlySource?.houseShare == 1 && house.period == HouseBand.beats
    let isHeard = onlySource.map {
      !meter.hasStandIn || $0.houseShare == 0 && $0.hearsBand * $0.listening == 1
    }
    guard isHoused || isHeard == true else {
      for k in 0..<count { results[k] = value(secondsAgo: secondsAgo[k]) }
      return
    }
    @inline(__always) func seconds(_ k: Int) -> Seconds { secondsAgo[k].clamped(to: 0...MeterPast.reach) }
    if isHoused {
      for k in 0..<count { results[k] = beat.count - seconds(k) * beat.bpm / 60 }
      house.read(meter, isSoft: isSoft, atBeats: results, count: count)
    }
    if !isHoused || meter.isPlayable {
      let heard = isHoused ? spare : results
      for k in 0..<count { heard[k] = ticksAgo + seconds(k) * Double(Tick.rate) }
      past.read(meter, isSoft: isSoft, ticksAgo: heard, count: count)
      for k in 0..<count { results[k] = max(heard[k], results[k]) }
    }
    for k in 0..<count { results[k] = secondsAgo[k].isNaN ? .nan : results[k] }
  }

  @inline(__always) func value(from source: Source, beatsAgo: Double, heard: (Meter) -> Double) -> Double {
    if meter.isOfBand, source.houseShare > 0 {
      let played = house.reading(of: meter, atBeat: beat.count - beatsAgo, isSoft: isSoft)
      let share = meter.isNote ? source.houseShare.rounded() : source.houseShare
      // A player's drums come on top of the house band's.
      if meter.isPlayable { return max(heard(meter), played * share) }
      return share == 1 ? played : mix(heard(meter), played, share)
    }
    guard meter == .hit || meter == .drive, source.hearsBand * source.listening < 1 else {
      return heard(meter)
    }
    let drive = mix(Self.idleDrive, mix(heard(.energy), heard(.drive), source.hearsBand), source.listening)
    guard meter == .hit else { return drive }
    let place = flooredRemainder(beat.count - beatsAgo + 1e-9, 1)
    let pulse = Variables.pulse(at: place)
    // A soft one is a hump of the same height.
    let shape = isSoft ? 12.2 * place * (1 - place) * pulse : pulse
    return mix(shape * drive, heard(.hit), source.hitShare)
  }
}

extension Meter {
  @inline(__always) fileprivate var isPlayable: Bool { self == .kick || self == .snare }
}

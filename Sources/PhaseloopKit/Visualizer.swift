import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine

/// A scene in motion, which gives polylines to draw with any graphics library.
///
/// It is a value: a copy runs on by itself. The same calls always give the same frames.
public struct Visualizer: Sendable {
  /// What was wrong with a call. Each case has a message for people.
  public enum Failure: Error, Equatable, CustomStringConvertible {
    /// No built-in scene has that name.
    case unknownScene(String)
    /// The JSON text, or a wave's values, do not make a valid scene.
    case invalidScene(String)
    /// There is no such key, or a value is outside its limits.
    case invalidValue(String)

    /// The message.
    public var description: String {
      switch self {
      case .unknownScene(let message), .invalidScene(let message), .invalidValue(let message): message
      }
    }

    static func catching<Result>(as kind: (String) -> Failure, _ work: () throws -> Result) throws(Failure)
      -> Result
    {
      do { return try work() } catch { throw kind("\(error)") }
    }
  }

  /// A parameter that a scene declares for itself.
  public struct Dial: Equatable, Sendable {
    /// What `set` and `value(of:)` know it by.
    public let name: String
    /// What it is now.
    public let value: Double
    /// The values that the scene was made for.
    public let range: ClosedRange<Double>
  }

  /// The names that ``init(named:)`` takes.
  public static var sceneNames: [String] { BuiltIn.sceneNames }

  private static let longestStep: Seconds = 3600
  private static let loopLengths: ClosedRange<Seconds> = 0.1...600

  private var show: Show
  private var sound: CallerSound?
  /// In ticks.
  private var position: Double = 0
  private var loop: Loop?
  private var chosenTempo: Double?

  /// Opens a built-in scene, such as "siri".
  public init(named name: String) throws(Failure) {
    guard Self.sceneNames.contains(where: name.matches), let text = BuiltIn.text(named: name) else {
      throw .unknownScene("no scene is named \(quoted(name))" + suggestion(for: name, among: Self.sceneNames))
    }
    try self.init(json: text)
  }

  /// Opens the text of a scene file. Its text and image layers draw nothing here.
  public init(json: String) throws(Failure) {
    let text = Array(json.drop { $0 == "\u{FEFF}" }.utf8)
    try self.init { try Scene(reading: try Field(parsing: text, source: "scene")) }
  }

  /// Makes a scene of waves on black, drawn in order.
  public init(_ waves: [Wave]) throws(Failure) { try self.init { try Wave.scene(of: waves) } }

  private init(reading scene: () throws -> Scene) throws(Failure) {
    show = Show(Timeline(try Failure.catching(as: Failure.invalidScene, scene)))
  }

  /// The scene's dials, in the order that it declares them.
  public var dials: [Dial] {
    show.mixer.stage.scene.dials.map {
      let id = ParameterID(layer: nil, key: $0.key)
      return Dial(name: $0.key, value: value(of: id), range: $0.motion?.range ?? 0...1)
    }
  }

  /// In beats a minute: the one that was set, or else the sound's, or else 120.
  public var tempo: Double { chosenTempo ?? (loop == nil ? show.mixer.stage.beatClock.bpm : Beat.usualTempo) }

  /// Whether `closeLoop` has made it a loop.
  public var isLooping: Bool { loop != nil }

  /// What a dial or a number is now, named as `KEY` or `LAYER.KEY`. Of several layers, the first counts.
  public func value(of key: String) throws(Failure) -> Double {
    try Failure.catching(as: Failure.invalidValue) {
      value(of: try show.mixer.stage.scene.resolveMoving(Target(key), byRatio: false)[0])
    }
  }

  /// Sets the tempo, from 1 to 1000 beats a minute, whatever is heard. Nil hands it back to the sound.
  public mutating func setTempo(_ bpm: Double?) throws(Failure) {
    if let bpm {
      guard Beat.tempos.contains(bpm) else {
        throw .invalidValue("a tempo of \(bpm) is outside the limits of 1 to 1000")
      }
      show.listener.metronome.set(bpm: bpm)
    } else {
      show.listener.metronome.handBack()
    }
    chosenTempo = bpm
    try settle()
  }

  /// Moves time on, by an hour at most. Anything but a positive number of seconds does nothing.
  public mutating func advance(by seconds: Double) {
    let done = Moment(position: position).tick
    position += seconds.clamped(to: 0...Self.longestStep) * Double(Tick.rate)
    guard loop == nil else { return }
    for _ in done..<Moment(position: position).tick {
      // A level that was given holds, and must not fade as a source that ended would. Only a take can fail.
      try? show.tick(hearing: sound?.nextBlocks() ?? (show.listener.isListening ? [] : nil))
    }
  }

  /// Sets a key or a dial, named as `KEY` or `LAYER.KEY`. The waves carry on from where they are.
  public mutating func set(_ key: String, to value: Double) throws(Failure) {
    let scene = show.mixer.stage.scene
    let ids = (try? scene.resolve(Target(key))) ?? []
    let places = ids.compactMap(scene.place)
    let canSlide = places.allSatisfy { (place: Scene.Place) in
      guard let motion = place.parameter.motion else { return false }
      return motion.grain == .continuous && motion.limits.contains(value) && place.value?.formula == nil
    }
    guard canSlide, !ids.isEmpty else { return try set(key, to: value.exact) }
    // As a stick would move it, so that older echoes keep the value that they were born with.
    for id in ids { show.mixer.stage.setOffset(value - show.mixer.stage.baseValue(of: id), of: id) }
    try settle()
  }

  /// Sets a key to anything that `--set` takes, such as a colour, a choice or a formula.
  public mutating func set(_ key: String, to text: String) throws(Failure) {
    var scene = show.mixer.stage.scene
    try Failure.catching(as: Failure.invalidValue) {
      let change = Override(key: key, text: text)
      try change.check(against: scene)
      try Override.apply([change], to: &scene)
    }
    for id in (try? scene.resolve(Target(key))) ?? [] { show.mixer.stage.setOffset(0, of: id) }
    show.mixer.stage.replaceScene(with: scene)
    try settle()
  }

  /// Takes a loudness from 0 to 1, which holds until the next. The bass, the treble and the bands follow it.
  public mutating func hear(level: Double) {
    sound = nil
    var frame = SoundFrame(listening: 1)
    let level = Float(level.clamped(to: 0...1))
    for meter: Meter in [.level, .bass, .mid, .treble, .energy] { frame[meter] = level }
    frame.bands = SIMD64(repeating: level)
    show.mixer.apply(.sound(frame))
    show.mixer.stage.settle()
  }

  /// Queues mono samples from -1 to 1, at `rate` a second. They are heard as time advances, with their
  /// spectrum and their beat. If earlier ones are still waiting after time has advanced, it catches up with these.
  public mutating func hear(samples: [Float], rate: Double = 48_000) throws(Failure) {
    guard CallerSound.rates.contains(rate) else {
      throw .invalidValue("a rate of \(rate) is outside the limits of 1000 to 768000")
    }
    guard loop == nil else { return }
    if sound == nil { sound = CallerSound() }
    sound?.append(samples, rate: rate)
  }

  /// Starts the scene again as a loop of 0.1 to 600 seconds, whose end runs into its start with no seam.
  /// A loop hears no sound.
  public mutating func closeLoop(seconds: Double) throws(Failure) {
    guard Self.loopLengths.contains(seconds) else {
      throw .invalidValue("a loop of \(seconds) s is outside the limits of 0.1 to 600")
    }
    loop = try Failure.catching(as: Failure.invalidValue) {
      try Loop(show.mixer.stage.dialledScene(), seconds: seconds, bpm: chosenTempo ?? Beat.usualTempo)
    }
    position = 0
    if sound != nil { sound = CallerSound() }
  }

  /// Plays on from where the loop is, and hears sound again. Outside a loop it does nothing.
  public mutating func leaveLoop() {
    guard let loop = loop.take() else { return }
    show.mixer = loop.snapshot(at: position)?.released ?? show.mixer
    position = flooredRemainder(position, loop.seconds * Double(Tick.rate))
  }

  /// The picture now, for a view of this size. A size that is not positive gives an empty one.
  public func frame(width: Double, height: Double) -> Frame {
    Frame(width: width, height: height) { (list: inout DrawList) in
      var tracer = MixTracer(artwork: nil)
      tracer.trace(
        loop?.snapshot(at: position) ?? Snapshot(show.mixer, at: Moment(position: position).fraction),
        into: &list)
    }
  }

  private func value(of id: ParameterID) -> Double {
    let stage = loop?.snapshot(at: position)?.released.stage ?? show.mixer.stage
    return stage.baseValue(of: id) + stage.offset(of: id)
  }

  /// Makes a change show in the very next frame.
  private mutating func settle() throws(Failure) {
    show.mixer.stage.settle()
    guard let seconds = loop?.seconds else { return }
    let kept = position
    try closeLoop(seconds: seconds)
    position = kept
  }
}

extension Timeline {
  init(_ scene: Scene) { self.init(entries: [Entry(name: "scene", scene: scene)]) }
}

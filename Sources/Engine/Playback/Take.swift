import PhaseloopBase

/// A recorded performance: where it starts, and the commands that follow.
package struct Take: Sendable {
  package let start: SceneMixer
  /// At the first command.
  package var cursor: any CommandCursor
  package private(set) var ticks: Int = 0
  package private(set) var hasSound: Bool = false
  /// Whether its sound is for its owner alone, as what was heard in a room or a call is.
  package var isPrivate: Bool = false
  package private(set) var artworkPaths: Set<String> = []
  private(set) var hasControls: Bool = false
  private var hasJam: Bool
  private var hasBlackout: Bool
  private(set) var accumulatesSound: Bool = false
  /// Takes from before there was a beat clock have no beat of their own.
  package let hasBeat: Bool
  /// Whether its beat was chosen or heard, and is not just the usual one.
  private(set) var insistsOnBeat: Bool
  private(set) var echoReach: Seconds = 0
  private(set) var flows: Bool = false
  private(set) var loopsSlow: Bool = false
  /// The scene time that the left trigger has held back, and how far that is pulled.
  private(set) var slowedSeconds: Seconds = 0
  private var brake: Double = 0
  private var sceneTrails: Seconds = 0
  private var addedTrails: Seconds = 0

  /// Every command must then be noted.
  package init(start: SceneMixer, hasBeat: Bool, cursor: any CommandCursor) {
    self.hasBeat = hasBeat
    insistsOnBeat = hasBeat && start.stage.beatClock.target.bpm != Beat.usualTempo
    hasBlackout = start.blackout.isOn
    hasJam = !start.stage.jam.isAtRest
    self.start = start
    self.cursor = cursor
    for stage in start.stages { note(stage) }
  }

  /// No afterimage in it lasts longer.
  var longestTrails: Seconds { min(sceneTrails + addedTrails, Scene.longestTrails) }

  /// Sets the beat to where it began.
  var openingBeat: Command? { hasBeat ? .beat(start.stage.beatClock.target) : nil }

  /// They let go of whatever it may hold when it ends.
  var closingCommands: [Command] {
    (hasSound ? [.sound(SoundFrame())] : []) + (hasBlackout ? [.blackout(false)] : [])
      + (hasJam ? JamControls.Channel.allCases.map { .jam($0, 0) } : [])
  }

  /// With no command, the take only lasts until `tick`.
  package mutating func note(_ command: Command?, at tick: Int) {
    slowedSeconds += brake * Tick.seconds(in: tick - ticks)
    ticks = tick
    switch command {
    case .change(let stage, _, _): note(stage)
    case .sound(let frame): hasSound = hasSound || !frame.samples.isEmpty
    case .offset(let id, let offset):
      hasControls = true
      if id.key == Scene.trails.key { addedTrails = max(addedTrails, offset) }
    case .swell: hasControls = true
    case .brake(let amount):
      hasControls = true
      brake = amount
    case .gestures(let gestures): note(gestures)
    case .jam: hasJam = true
    case .blackout: hasBlackout = true
    case .beat: insistsOnBeat = true
    case .overlays, nil: break
    }
  }

  private mutating func note(_ gestures: [Gesture]) {
    accumulatesSound = accumulatesSound || !gestures.isEmpty
    loopsSlow = loopsSlow || gestures.slows
    if gestures.movesTrails { addedTrails = Scene.longestTrails }
  }

  private mutating func note(_ stage: Stage) {
    note(stage.gestures)
    flows = flows || stage.scene.flow != nil
    brake = stage.dialled.brake
    accumulatesSound = accumulatesSound || stage.scene.accumulatesSound
    echoReach = max(echoReach, stage.scene.echoReach)
    artworkPaths.formUnion(stage.scene.artworkPaths)
    let added = max(0, stage.offset(of: ParameterID(layer: nil, key: Scene.trails.key)))
    sceneTrails = max(sceneTrails, stage.scene.trailReach + added)
  }
}

/// A place among a take's commands, wherever they are kept. Copies move on independently.
package protocol CommandCursor: Sendable {
  /// Appends the commands that come before `tick`.
  mutating func commands(through tick: Int, into commands: inout [Command]) throws
  /// Lets go of whatever it holds open, until it is next read.
  mutating func rest()
}

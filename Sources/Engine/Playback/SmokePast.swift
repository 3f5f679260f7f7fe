import PhaseloopBase

/// The last seconds of a flowing scene, as they would have been in silence. A scene opens with their smoke.
package struct SmokePast: Sendable {
  /// The ticks between its pictures. Half the usual number of them is plenty for smoke that is already old.
  package static let spacing: Int = 4

  private let stage: Stage

  /// Of the newest stage that flows; nil if none does.
  package init?(of mixer: SceneMixer) {
    guard var stage = mixer.stages.last(where: { $0.scene.flow != nil }) else { return nil }
    stage.change {
      let meters = $0.sound.meters.hushed.bandOnly
      $0.sound = SoundFrame()
      $0.sound.meters = meters
      $0.brake = 0
    }
    stage.settle()
    self.stage = stage
  }

  /// Gives each picture in turn, up to the present.
  package func trace(seconds: Seconds, size: PixelSize, artwork: Sleeve?, _ body: (DrawList) -> Void) {
    let count = Tick.count(in: seconds) / Self.spacing
    var past = stage.rewound(by: count * Self.spacing + Self.spacing / 2)
    var tracer = StageTracer(artwork: artwork)
    var list = DrawList(size: size)
    for _ in 0..<count {
      for _ in 0..<Self.spacing { past.tick() }
      tracer.trace(past, at: 1, size: size, isTransparent: true, into: &list)
      body(list)
    }
  }
}

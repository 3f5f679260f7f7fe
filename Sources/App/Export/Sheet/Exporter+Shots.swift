import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopPainting
import PhaseloopPosix

extension Exporter {
  struct ShotFrame {
    let start: Seconds
    let name: String
    let picture: Bitmap
  }

  /// The ticks between two looks at the show.
  private static let step: Int = 4
  /// How long after its transition a shot is drawn, unless it ends sooner. Its trails and smoke gather meanwhile.
  private static let settling: Int = Tick.count(in: 3.5)

  /// Runs through the job, and draws one small frame of each shot.
  func shotFrames(size: PixelSize) throws -> [ShotFrame] {
    let playback = try Playback(job.input, start: job.start)
    var tick = Tick.count(in: job.start)
    let ticks = tick..<max(tick + 1, Tick.count(in: job.start + job.duration))
    var frames: [ShotFrame] = []
    var snapshot = try playback.advance(to: Double(tick))
    while ticks.contains(tick) {
      guard frames.count < Timeline.mostEntries else {
        throw Problem.badInput(
          "--sheet: the show passes the limit of \(Timeline.mostEntries) shots; add --duration")
      }
      let (start, shot, entry) = (tick, snapshot.mixer.changeCount, playback.entry)
      let compositor = Compositor.preview(size: size, artwork: artwork, pool: pool)
      let leavesTraces = snapshot.mixer.stage.scene.trailReach > 0
      var (chosen, age) = ((snapshot: snapshot, tick: tick), 0)
      while ticks.contains(tick), snapshot.mixer.changeCount == shot {
        if age < Self.settling {
          if leavesTraces, age > 0, age % Self.step == 0 { _ = picture(of: chosen, with: compositor) }
          chosen = (snapshot, tick)
          if snapshot.mixer.outgoing.isEmpty { age += 1 }
        }
        tick += 1
        snapshot = try playback.advance(to: Double(tick))
      }
      let name = entry.take == nil ? nil : chosen.snapshot.mixer.stage.scene.name
      let bitmap = Bitmap(size: size, pixels: picture(of: chosen, with: compositor).pixels)
      frames.append(
        ShotFrame(start: Tick.seconds(in: start), name: name ?? entry.shortNames[0], picture: bitmap))
      bar.update(Double(tick - ticks.lowerBound) / Double(ticks.count))
    }
    return frames
  }

  private func picture(of moment: (snapshot: Snapshot, tick: Int), with compositor: Compositor) -> FrameBuffer
  {
    var snapshot = moment.snapshot
    snapshot.playing = job.input.album.track(at: Tick.seconds(in: moment.tick)).playing
    return compositor.frame(of: snapshot, atTick: moment.tick)
  }
}

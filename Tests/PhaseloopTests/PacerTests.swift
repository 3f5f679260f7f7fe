import PhaseloopBase
import Testing

struct PacerTests {
  private static let budget: Seconds = 1.0 / 60

  /// `work` gives a frame's time, in budgets, from its number and its share of the pixels.
  private func run(_ pacer: inout Pacer, frames: Int, work: (Int, Double) -> Double) {
    for frame in 0..<frames {
      let seconds = work(frame, pacer.scale * pacer.scale) * Self.budget
      pacer.note(work: seconds, drawing: 0.8 * seconds, budget: Self.budget)
    }
  }

  @Test("a stall now and then, or frames that just fit, change nothing")
  func steady() {
    var pacer = Pacer()
    run(&pacer, frames: 6000) { frame, _ in frame % 200 == 0 ? 90 : 0.95 }
    #expect(pacer.changes == 0)
  }

  @Test(
    "late frames lower it within a second, it stays there, and it comes back when they are light",
    arguments: [1.3, 2, 5])
  func loweringAndRaising(load: Double) {
    var pacer = Pacer()
    run(&pacer, frames: Int(60 / load)) { _, pixels in 0.1 + load * pixels }
    let scale = pacer.scale
    #expect((0.4...1).contains(0.1 + load * scale * scale))
    run(&pacer, frames: 6000) { _, pixels in 0.1 + load * pixels }
    #expect(pacer.changes == 1)
    run(&pacer, frames: 600) { _, pixels in 0.1 + 0.4 * pixels }
    #expect(pacer.scale == 1)
    #expect(pacer.lowest == scale)
  }

  @Test("a GPU whose frames are late is doubted before anything is given up, and then once a minute")
  func doubts() {
    var pacer = Pacer()
    var doubts: [(seconds: Seconds, scale: Double)] = []
    for frame in 1...3000 {
      pacer.note(elapsed: 2 * Self.budget, waited: 1.9 * Self.budget, drawing: 0, isOnGPU: true)
      if pacer.takeDoubtOfGPU() { doubts.append((Double(frame) * 2 * Self.budget, pacer.scale)) }
    }
    #expect(doubts.map { Int($0.seconds) } == [0, 60] && doubts[0].scale == 1)
  }

  @Test(
    "a window that is out of sight is no slow GPU",
    arguments: [(60.0, 60.0, 0.05), (60, 12, 0.167), (240, 240, 0.041)])
  func outOfSight(display: Double, cap: Double, wait: Seconds) {
    var pacer = Pacer(clock: FrameClock(now: 0, refreshRate: display, cap: cap))
    for _ in 0..<600 { pacer.note(elapsed: wait + 0.002, waited: wait, drawing: 0, isOnGPU: true) }
    let doubts = pacer.takeDoubtOfGPU()
    #expect(pacer.changes == 0 && !doubts)
  }

  @Test("the shorter side keeps 270 pixels, also when the window shrinks")
  func floor() {
    var pacer = Pacer()
    for (height, scale) in [(1080, 0.25), (540, 0.5), (300, 1), (100, 1)] {
      pacer.fit(to: PixelSize(width: 1920, height: height))
      run(&pacer, frames: 100) { _, _ in 4 }
      #expect(pacer.scale == scale)
    }
  }

  @Test("frames that are late for another reason than their pixels are left sharp")
  func slowDisplay() {
    var pacer = Pacer()
    for _ in 0..<600 { pacer.note(work: 2 * Self.budget, drawing: 0.1 * Self.budget, budget: Self.budget) }
    #expect(pacer.changes == 0)
  }

  @Test("under a quota, where frames look light until it runs out, it tries going up ever more rarely")
  func noHunting() {
    var pacer = Pacer()
    func work(frame: Int, pixels: Double) -> Double { pixels > 0.3 && frame % 4 == 0 ? 3 : 0.3 * pixels }
    run(&pacer, frames: 60 * 60, work: work)
    let early = pacer.changes
    run(&pacer, frames: 120 * 60, work: work)
    #expect(pacer.changes - early <= 4)
    #expect(pacer.scale == 0.5)
  }

  @Test("a window that cannot keep up is reduced and says so, unless it is told not to be")
  func window() throws {
    let box = try Sandbox()
    let heavy =
      try box.steadily()
      + "STEADY_CLOCK_COUNTS_WORK=1 SDL_VIDEODRIVER=dummy phaseloop siri --set copies=40 --set lineWidth=90 --threads 1 --size 4k --quit-after 3"
    try box.run("\(heavy) --stats a.json && \(heavy) --stats b.json --full-resolution")
    let lowest = try ["a.json", "b.json"].map {
      (try box.json($0)["resolution"] as? [String: Double])?["lowest"] ?? 2
    }
    #expect(lowest[0] < 1)
    #expect(lowest[1] == 1)
    #expect(try box.json("a.json")["size"] as? [Int] == [3840, 2160])
  }

  @Test(
    "a fast display drops to a whole fraction of its rate before it drops pixels",
    arguments: [
      (240.0, 3.0, 1, true), (240, 5, 2, true), (240, 14, 4, true), (144, 10, 2, true), (240, 30, 4, false),
      (100, 14, 1, false),
    ] as [(Double, Double, Int, Bool)])
  func fastDisplays(rate: Double, milliseconds: Double, divisor: Int, keepsPixels: Bool) {
    var pacer = Pacer()
    for _ in 0..<3000 {
      pacer.fit(to: PixelSize(width: 1920, height: 1080), rate: rate)
      let work = milliseconds / 1000 * pacer.scale * pacer.scale
      pacer.note(work: work, drawing: work, budget: Double(pacer.divisor) / rate)
    }
    #expect(pacer.divisor == divisor && (pacer.lowest == 1) == keepsPixels)
  }

}

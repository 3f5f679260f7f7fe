import PhaseloopBase
import PhaseloopEngine

/// Everything on screen that is not the picture. Left alone, it fades to nothing.
struct Display {
  /// Stays on screen until it is set to nil.
  var error: String?

  var labels: ControlLabels

  private var tempoLeft: Seconds = 0
  /// For the card that tells a pad the way home and into the jam, or tells of the jam's buttons.
  private var jamHintLeft: Seconds
  private var hasPadBeenTouched: Bool = false
  private var notice: (text: String, left: Seconds) = ("", 0)
  private var readout: (id: ParameterID?, left: Seconds) = (nil, 0)

  init(options: LiveOptions) {
    labels = ControlLabels(bindings: options.bindings)
    notice = (labels.hint, options.startsInJam ? 0 : 4)
    jamHintLeft = options.startsInJam ? 6 : 0
  }

  /// From now on, buttons are named as they are on this pad.
  mutating func greet(pad name: String, of family: PadFamily) {
    labels.family = family
    var onPad = labels
    onPad.isOnPad = true
    say("\(name)  ·  \(onPad.hint)")
  }

  /// Shows a line for as long as it takes to read.
  mutating func say(_ text: String) {
    notice = (text, min(8, 1.4 + Double(text.count) * 0.05))
    readout.left = 0
    tempoLeft = 0
  }

  mutating func notePadTouch() {
    if !hasPadBeenTouched { jamHintLeft = 6 }
    hasPadBeenTouched = true
    labels.isOnPad = true
  }

  mutating func showJam(isOn: Bool) {
    say(isOn ? "" : "the jam is over")
    jamHintLeft = isOn ? 6 : 0
    if isOn { dismissNotice() }
  }

  mutating func showTempo() {
    tempoLeft = 3
    notice.left = 0
    readout.left = 0
  }

  mutating func show(_ id: ParameterID) { readout = (id, 1.2) }

  mutating func dismissNotice() { notice.left = 0 }

  mutating func tick(touched: ParameterID?, isOffering: Bool) {
    if !isOffering { jamHintLeft = max(0, jamHintLeft - Tick.duration) }
    tempoLeft = max(0, tempoLeft - Tick.duration)
    notice.left = max(0, notice.left - Tick.duration)
    readout = touched == nil ? (readout.id, max(0, readout.left - Tick.duration)) : (touched, 1.2)
  }

  /// `recorded` is nil while no take is being recorded.
  func draw(
    _ player: LivePlayer, recorded: Seconds?, thumbnails: (any ThumbnailSource)?, with sketch: inout Sketch
  ) {
    let interface = player.interface
    if case .browser(let browser) = interface.page {
      return browser.draw(player, thumbnails: thumbnails, with: &sketch)
    }
    if player.options.speaksUp {
      if readout.left > 0, !interface.panel.isOpen,
        let reading = readout.id.flatMap({ Reading($0, on: player.mixer.stage) })
      {
        drawReadout(reading, player, with: &sketch)
      } else if tempoLeft > 0 {
        drawTempo(of: player.show, with: &sketch)
      } else if notice.left > 0, interface.page == nil {
        sketch.alpha = ease(notice.left / 0.4)
        drawMessage(notice.text, color: .white, isAtTop: false, with: &sketch)
      }
      let isBlack = player.mixer.blackout.isOn
      if interface.isOffering {
        drawOffer(ticksLeft: interface.offerTicks, with: &sketch)
      } else if jamHintLeft > 0, !interface.hasCursor, !interface.isHelpOpen, !isBlack {
        let isRowTaken = recorded != nil || player.loopProgress != nil
        drawJamHint(isJamming: player.jammer.isOn, top: isRowTaken ? 136 : 40, with: &sketch)
      }
      sketch.alpha = 1
      if let share = player.loopProgress { drawLoopProgress(share, with: &sketch) }
      if let thumbnails, !isBlack { drawKeptLoop(from: thumbnails, with: &sketch) }
      if let recorded { drawRecordingMark(Int(recorded), with: &sketch) }
      if !player.show.isOnAutopilot, !isBlack { drawLooper(player, with: &sketch) }
      if let error, !player.options.hasGuests {
        drawMessage(error, color: Sketch.alarm, isAtTop: true, with: &sketch)
      }
    }
    if interface.panel.isOpen { interface.panel.draw(player, with: &sketch) }
    switch interface.page {
    case .help(let isWhole): HelpPage(labels: labels, player: player).draw(isWhole: isWhole, with: &sketch)
    case .home(let home): home.draw(player, with: &sketch)
    case .menu(let menu): menu.draw(player, with: &sketch)
    case .browser, nil: break
    }
  }

  private func drawReadout(_ reading: Reading, _ player: LivePlayer, with sketch: inout Sketch) {
    let layer: String =
      player.choice.layer.map { player.mixer.stage.scene.title(ofLayer: $0).prefix(14) + "  ·  " } ?? ""
    let left: Double = sketch.width / 2 - 230
    let top: Double = sketch.height - 140
    sketch.alpha = ease(readout.left / 0.4)
    sketch.card(x: left, y: top, width: 460, height: 88)
    sketch.text(layer + reading.parameter.label, x: left + 28, y: top + 31, size: 22, color: Sketch.faint)
    sketch.text(reading.text, x: left + 432, y: top + 31, size: 24, anchor: 1)
    sketch.slider(x: left + 30, y: top + 64, length: 400, share: reading.share, isActive: true)
  }

  private func drawOffer(ticksLeft: Int, with sketch: inout Sketch) {
    let left = sketch.width / 2 - 300
    sketch.alpha = ease(Tick.seconds(in: ticksLeft))
    sketch.card(x: left, y: 44, width: 600, height: 196)
    sketch.text("Move with the music?", x: left + 32, y: 90, size: 40)
    sketch.text("It listens to what your speakers play.", x: left + 32, y: 138, size: 28, color: Sketch.faint)
    labels.drawLegend([(.choose, "yes"), (.decline, "no")], x: left + 32, y: 196, with: &sketch)
  }

  private func drawJamHint(isJamming: Bool, top: Double, with sketch: inout Sketch) {
    let hits = zip(
      [Control.punch, .burst, .mirror, .stutter].map(labels.nameInJam),
      ["kick", "snare", "mirror", "stutter"])
    let all: [(cap: String?, meaning: String)] =
      isJamming
      ? [(labels.stick.joined(), "draw")] + Array(hits) + [(labels.wayToJam, "leave")]
      : [(labels.wayHome, "Home: music, mood and more"), (labels.wayToJam, "Jam")]
    let parts = all.compactMap { cap, meaning in cap.map { (cap: $0, meaning: meaning) } }
    let widths = parts.map { sketch.room(forCap: $0.cap) + sketch.measure($0.meaning, size: 34) + 44 }
    var x = (sketch.width - widths.reduce(0, +)) / 2 + 18
    sketch.alpha = ease(jamHintLeft / 0.5)
    sketch.card(x: x - 28, y: top, width: widths.reduce(20, +), height: 84)
    for (part, width) in zip(parts, widths) {
      let room = sketch.cap(part.cap, x: x, y: top + 42, isButton: labels.isOnPad)
      sketch.text(part.meaning, x: x + room + 4, y: top + 42, size: 34)
      x += width
    }
  }

  private func drawLoopProgress(_ share: Double, with sketch: inout Sketch) {
    let top = 34.0
    sketch.card(x: 40, y: top, width: 460, height: 104)
    sketch.text("Rendering the loop", x: 66, y: top + 36, size: 32, color: Sketch.pale)
    sketch.text("\(Int(share * 100))%", x: 474, y: top + 36, size: 32, anchor: 1)
    sketch.slider(x: 68, y: top + 78, length: 404, share: share, isActive: true)
  }

  /// In the top right corner, in the picture's own shape.
  private func drawKeptLoop(from thumbnails: any ThumbnailSource, with sketch: inout Sketch) {
    let size = SIMD2(sketch.width, sketch.height) / 4
    guard let picture = thumbnails.keptLoop(size: sketch.pixels(in: size)) else { return }
    let corner = SIMD2(sketch.width - size.x - 46, 136)
    sketch.card(x: corner.x - 10, y: corner.y - 10, width: size.x + 20, height: size.y + 58)
    sketch.image(picture, at: corner)
    sketch.text("Your loop", x: corner.x + 6, y: corner.y + size.y + 24, size: 24)
  }

  private func drawTempo(of show: Show, with sketch: inout Sketch) {
    let clock = show.mixer.stage.beatClock
    let left = sketch.width / 2 - 230
    let middle = sketch.height - 96
    sketch.alpha = ease(tempoLeft / 0.4)
    sketch.card(x: left, y: middle - 36, width: 460, height: 72)
    sketch.text("\(clock.bpm.fixed(1)) bpm", x: left + 28, y: middle, size: 26)
    sketch.text(show.beatSource, x: left + 432, y: middle, size: 22, color: Sketch.faint, anchor: 1)
    // The target's place, which answers a tap at once.
    let current = Int(flooredRemainder(clock.target.count, Beat.perBar))
    for beat in 0..<Int(Beat.perBar) {
      let dot = SIMD2(left + 208 + 34 * Double(beat), middle)
      let color = beat == current ? Sketch.accent : Color(hex: 0xFFFFFF, alpha: 0.22)
      sketch.line(from: dot, to: dot, width: beat == 0 ? 22 : 15, color: color)
    }
  }

  private func drawMessage(_ text: String, color: Color, isAtTop: Bool, with sketch: inout Sketch) {
    let perLine: Int = max(10, Int((sketch.width - 120) / 17))
    // A caret under a formula lines up only in a terminal.
    let paragraphs = text.split(whereSeparator: \.isNewline).filter { !$0.hasSuffix(" ^") }
    let lines = paragraphs.flatMap { $0.prefix(6 * perLine).wrapped(toWidth: perLine) }.prefix(6)
    let width: Double = 56 + (lines.map { sketch.measure($0, size: 30) }.max() ?? 0)
    let height: Double = 30 + 42 * Double(lines.count)
    let left: Double = (sketch.width - width) / 2
    let top: Double = isAtTop ? 40 : sketch.height - 52 - height
    sketch.card(x: left, y: top, width: width, height: height)
    for (index, line) in lines.enumerated() {
      sketch.text(line, x: left + 28, y: top + 36 + 42 * Double(index), size: 30, color: color)
    }
  }

  /// A ring that fills once a turn, around the number of passes. While one is recorded, it counts bars in red.
  private func drawLooper(_ player: LivePlayer, with sketch: inout Sketch) {
    let gestures = player.mixer.stage.gestures
    let recordedBars = player.mapper.pass.map { $0.recorder.beats / Beat.perBar }
    let played = gestures.max { $0.bars < $1.bars }?.share(atBeat: player.mixer.stage.beatClock.beats())
    guard let share = recordedBars.map({ flooredRemainder($0, 1) }) ?? played else { return }
    let centre = SIMD2(sketch.width - 80, sketch.height - 80)
    sketch.line(from: centre, to: centre, width: 84, color: Color(hex: 0x0C0E16, alpha: 0.8))
    sketch.arc(around: centre, radius: 30, to: 1, width: 6, color: Color(hex: 0xFFFFFF, alpha: 0.16))
    sketch.arc(
      around: centre, radius: 30, to: share, width: 6,
      color: recordedBars == nil ? Sketch.accent : Sketch.alarm)
    let number = recordedBars.map { Int($0) + 1 } ?? gestures.count
    sketch.text("\(number)", x: centre.x, y: centre.y, size: 26, anchor: 0.5)
  }

  private func drawRecordingMark(_ seconds: Int, with sketch: inout Sketch) {
    let dot = SIMD2<Double>(sketch.width - 138, 58)
    sketch.card(x: dot.x - 28, y: 34, width: 132, height: 48)
    sketch.line(from: dot, to: dot, width: 18, color: Sketch.alarm)
    sketch.text(seconds.minutesAndSeconds, x: dot.x + 22, y: dot.y, size: 22)
  }
}

import PhaseloopBase
import PhaseloopEngine

/// Everything on screen that is not the picture. Left alone, it fades to nothing.
struct Display {
  /// What the display shows of the rest of the program.
  struct Subject {
    let stage: Stage
    let title: String
    let choice: LayerChoice
    let panel: Panel
    let recorded: Seconds?
    let beatSource: String
  }

  var help: HelpPage
  var isHelpOpen: Bool = false
  /// Stays on screen until it is set to nil.
  var error: String?

  /// Without it, only what is asked for shows: the panel and the help.
  private let speaksUp: Bool

  private var tempoLeft: Seconds = 0
  private var notice: (text: String, left: Seconds) = ("", 0)
  private var readout: (id: ParameterID?, left: Seconds) = (nil, 0)

  init(help: HelpPage, speaksUp: Bool) {
    self.help = help
    self.speaksUp = speaksUp

    notice = (help.hint, 4)
  }

  /// Shows a line for as long as it takes to read.
  mutating func say(_ text: String) {
    notice = (text, min(8, 1.4 + Double(text.count) * 0.05))
    readout.left = 0
    tempoLeft = 0
  }

  mutating func showTempo() {
    tempoLeft = 3
    notice.left = 0
    readout.left = 0
  }

  mutating func dismissNotice() { notice.left = 0 }

  mutating func tick(touched: ParameterID?) {
    tempoLeft = max(0, tempoLeft - Tick.duration)
    notice.left = max(0, notice.left - Tick.duration)
    readout = touched == nil ? (readout.id, max(0, readout.left - Tick.duration)) : (touched, 1.2)
  }

  func draw(_ subject: Subject, with sketch: inout Sketch) {
    if speaksUp {
      if readout.left > 0, !subject.panel.isOpen,
        let reading = readout.id.flatMap({ Reading($0, on: subject.stage) })
      {
        drawReadout(reading, subject, with: &sketch)
      } else if tempoLeft > 0 {
        drawTempo(subject, with: &sketch)
      } else if notice.left > 0, !isHelpOpen {
        sketch.alpha = ease(notice.left / 0.4)
        drawMessage(notice.text, color: .white, isAtTop: false, with: &sketch)
      }
      sketch.alpha = 1
      if let seconds = subject.recorded { drawRecordingMark(Int(seconds), with: &sketch) }
      if let error { drawMessage(error, color: Sketch.alarm, isAtTop: true, with: &sketch) }
    }
    if subject.panel.isOpen {
      subject.panel.draw(
        choice: subject.choice, stage: subject.stage, title: subject.title, with: &sketch
      )
    }
    if isHelpOpen { help.draw(for: subject.stage.scene, with: &sketch) }
  }

  private func drawReadout(_ reading: Reading, _ subject: Subject, with sketch: inout Sketch) {
    let layer: String =
      subject.choice.layer.map { subject.stage.scene.title(ofLayer: $0).prefix(14) + "  ·  " } ?? ""
    let left: Double = sketch.width / 2 - 230
    let top: Double = sketch.height - 140
    sketch.alpha = ease(readout.left / 0.4)
    sketch.card(x: left, y: top, width: 460, height: 88)
    sketch.text(layer + reading.parameter.label, x: left + 28, y: top + 31, size: 22, color: Sketch.faint)
    sketch.text(reading.text, x: left + 432, y: top + 31, size: 24, anchor: 1)
    sketch.slider(x: left + 30, y: top + 64, length: 400, share: reading.share, isActive: true)
  }

  private func drawTempo(_ subject: Subject, with sketch: inout Sketch) {
    let clock = subject.stage.beatClock
    let left = sketch.width / 2 - 230
    let middle = sketch.height - 96
    sketch.alpha = ease(tempoLeft / 0.4)
    sketch.card(x: left, y: middle - 36, width: 460, height: 72)
    sketch.text("\(clock.bpm.fixed(1)) bpm", x: left + 28, y: middle, size: 26)
    sketch.text(subject.beatSource, x: left + 432, y: middle, size: 22, color: Sketch.faint, anchor: 1)
    // The target's place, which answers a tap at once.
    let current = Int(flooredRemainder(clock.target.count, Beat.perBar))
    for beat in 0..<Int(Beat.perBar) {
      let dot = SIMD2(left + 208 + 34 * Double(beat), middle)
      let color = beat == current ? Sketch.accent : Color(hex: 0xFFFFFF, alpha: 0.22)
      sketch.line(from: dot, to: dot, width: beat == 0 ? 22 : 15, color: color)
    }
  }

  private func drawMessage(_ text: String, color: Color, isAtTop: Bool, with sketch: inout Sketch) {
    let perLine: Int = max(10, Int((sketch.width - 120) / 12.5))
    // A caret under a formula lines up only in a terminal.
    let lines: [String] = text.split(whereSeparator: \.isNewline).filter { !$0.hasSuffix(" ^") }.flatMap {
      (line: Substring) in
      stride(from: 0, to: min(line.count, 6 * perLine), by: perLine).map {
        String(line.dropFirst($0).prefix(perLine))
      }
    }
    let width: Double = 56 + (lines.prefix(6).map { sketch.measure($0, size: 22) }.max() ?? 0)
    let height: Double = 26 + 32 * Double(min(lines.count, 6))
    let top: Double = isAtTop ? 40 : sketch.height - 52 - height
    sketch.card(x: (sketch.width - width) / 2, y: top, width: width, height: height)
    for (index, line) in lines.prefix(6).enumerated() {
      sketch.text(
        line, x: (sketch.width - width) / 2 + 28, y: top + 29 + 32 * Double(index), size: 22, color: color)
    }
  }

  private func drawRecordingMark(_ seconds: Int, with sketch: inout Sketch) {
    let dot = SIMD2<Double>(sketch.width - 138, 58)
    sketch.card(x: dot.x - 28, y: 34, width: 132, height: 48)
    sketch.line(from: dot, to: dot, width: 18, color: Sketch.alarm)
    sketch.text(seconds.minutesAndSeconds, x: dot.x + 22, y: dot.y, size: 22)
  }
}

import PhaseloopBase

extension Menu {
  func draw(_ subject: Display.Subject, labels: ControlLabels, with sketch: inout Sketch) {
    sketch.place(on: sheet(in: sketch.list.size))
    sketch.card(x: 0, y: 0, width: Self.width, height: height, opacity: 0.95)
    for (index, item) in items.enumerated() {
      let y = middle(ofRow: index)
      if index == row {
        sketch.box(
          x: 20, y: y - 29, width: Self.width - 40, height: 58, radius: 12,
          color: Color(hex: 0x5CD0FF, alpha: 0.22))
      }
      if index > 0, (item.sound == nil) != (items[index - 1].sound == nil) {
        let top = y - Self.rowHeight / 2
        sketch.line(
          from: SIMD2(48, top), to: SIMD2(Self.width - 48, top), width: 1.5,
          color: Color(hex: 0xFFFFFF, alpha: 0.14))
      }
      sketch.text(
        title(of: item, subject), x: 48, y: y, size: 32, color: index == row ? .white : Color(hex: 0xC4CADA))
      let mark = SIMD2(Self.width - 64, y)
      if let sound = item.sound {
        sketch.arc(around: mark, radius: 13, to: 1, width: 2.5, color: Sketch.faint)
        if sound == subject.interface.sound {
          sketch.line(from: mark, to: mark, width: 16, color: Sketch.accent)
        }
      } else if item == .delay {
        sketch.text(
          "‹  \(subject.interface.delay) ms  ›", x: Self.width - 50, y: y, size: 28, color: Sketch.accent,
          anchor: 1)
      } else if let key = item.control.flatMap({ labels.keys(for: $0).last }) {
        sketch.text(key, x: Self.width - 50, y: y, size: 24, color: Sketch.faint, anchor: 1)
      }
    }
    labels.drawLegend(
      [(.choose, "choose"), (.back, "close")], x: 48, y: height - 46, with: &sketch)
  }

  private func title(of item: Item, _ subject: Display.Subject) -> String {
    switch item {
    case .jam: subject.isJamming ? "Leave the jam" : "Jam"
    case .favourites: "Play only the favourites"
    case .browse: "Browse scenes and takes"
    case .lastTake: "Play back the last take"
    case .demo: subject.show.isOnAutopilot ? "Stop the demo" : "Start the demo"
    case .saveScene: "Save this scene"
    case .savePicture: "Save a picture"
    case .fullscreen: "Fullscreen"
    case .pause: subject.interface.music?.isPaused == true ? "Play the music" : "Pause the music"
    case .nextSong: "Next song"
    case .previousSong: "Previous song"
    case .shuffle: subject.interface.music?.isShuffled == true ? "Play in order" : "Shuffle"
    case .delay: "Delay the picture"
    case .hearSystem: "Listen to the speakers"
    case .hearMicrophone: "Listen to the microphone"
    case .hearNothing: "Listen to nothing"
    case .blackout: subject.isBlack ? "Fade back in" : "Fade to black"
    case .quit: "Quit"
    }
  }
}

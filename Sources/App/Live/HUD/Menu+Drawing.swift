import PhaseloopBase
import PhaseloopEngine

extension Menu {
  func draw(_ player: LivePlayer, with sketch: inout Sketch) {
    let labels = player.display.labels
    sketch.beginPage(size: SIMD2(Self.width, height))
    sketch.text(tile.rawValue, x: 56, y: 72, size: 52, color: tile.color)
    if let note = note(labels: labels) {
      sketch.text(note, x: Self.width - 56, y: 78, size: 30, color: Sketch.faint, anchor: 1)
    }
    for (index, item) in items.enumerated() {
      let y = middle(ofRow: index)
      if index == row {
        let wash = Color(hex: tile.look.color, alpha: 0.26)
        sketch.box(at: [24, y - 38], size: [Self.width - 48, 76], radius: 14, color: wash)
      }
      sketch.text(title(of: item, player), x: 56, y: y, size: 40, color: index == row ? .white : Sketch.pale)
      let mark = SIMD2(Self.width - 76, y)
      if let isChosen = isChosen(item, hearing: player.interface.sound) {
        sketch.arc(around: mark, radius: 17, to: 1, width: 3, color: Sketch.faint)
        if isChosen { sketch.line(from: mark, to: mark, width: 22, color: tile.color) }
      } else if let value = value(of: item, in: player.interface) {
        sketch.text("‹  \(value)  ›", x: Self.width - 56, y: y, size: 38, color: tile.color, anchor: 1)
      } else if !labels.isOnPad, case .press(let control) = item, let key = labels.keys(for: control).last {
        sketch.text(key, x: Self.width - 56, y: y, size: 30, color: Sketch.faint, anchor: 1)
      }
    }
    labels.drawLegend(
      [(.choose, item.hasValues ? "change" : "choose"), (.back, "back")], x: 56, y: height - 56, with: &sketch
    )
  }

  /// Nil for a row that is no source of sound.
  private func isChosen(_ item: Item, hearing sound: SoundChoice?) -> Bool? {
    switch item {
    case .hear(let choice): sound?.word.matches(choice.word) == true
    case .programs: sound?.program != nil
    default: nil
    }
  }

  private func note(labels: ControlLabels) -> String? {
    switch tile {
    case .loops: labels.name(of: .record).map { "None yet. Hold \($0) to keep one." }
    case .music where items.contains(.programs) && !items.contains(.albums): "Your Music folder has no songs."
    default: nil
    }
  }

  private func value(of item: Item, in interface: Interface) -> String? {
    let wishes = interface.taste.wishes
    return switch item {
    case .mood: wishes.mood?.rawValue ?? "as the music is"
    case .ground: wishes.ground.map { "\($0.rawValue) only" } ?? "dark and light"
    case .pace: wishes.pace == .usual ? "as usual" : wishes.pace.rawValue
    case .delay: "\(interface.taste.delay) ms"
    default: nil
    }
  }

  private func title(of item: Item, _ player: LivePlayer) -> String {
    switch item {
    case .albums: "Choose an album"
    case .shuffleAll: "Shuffle all my music"
    case .press(.pause): player.interface.music?.isPaused == true ? "Play the music" : "Pause the music"
    case .press(.nextSong): "Next song"
    case .press(.previousSong): "Previous song"
    case .press(.shuffle):
      player.interface.music?.isShuffled == true ? "Play these in order" : "Shuffle these"
    case .lyrics: player.interface.taste.showsLyrics ? "Hide the lyrics" : "Show the lyrics"
    case .hear(.system): "Listen to the speakers"
    case .hear(.mic): "Listen to the microphone"
    case .hear(let choice): "Listen to " + (choice.program?.prefix(32) ?? "nothing")
    case .programs: "Listen to one program"
    case .mood: "Scenes are"
    case .ground: "Backgrounds are"
    case .pace: "The scene changes"
    case .like: "Like this look"
    case .dislike: "Not this scene"
    case .favourites: "Play only what I like"
    case .press(.demo): player.show.isOnAutopilot ? "Stop the demo" : "Start the demo"
    case .keep: "Keep the last bars now"
    case .press(.help): "Show the controls"
    case .press(.save): "Save this scene"
    case .press(.picture): "Save a picture"
    case .delay: "Delay the picture"
    case .bringBack: "Bring back a scene"
    case .press(.blackout): player.mixer.blackout.isOn ? "Fade back in" : "Fade to black"
    case .press(let control): control.meaning
    }
  }
}

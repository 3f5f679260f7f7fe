import PhaseloopBase
import PhaseloopPosix
import PhaseloopStorage

extension Browser {
  private static let backdrop: Gradient = Gradient(top: Color(hex: 0x11141F), bottom: Color(hex: 0x07080D))
  private static let gold: Color = Color(hex: 0xFFC94B)

  /// It takes the picture's place, which leaves the processor to the thumbnails.
  func draw(_ player: LivePlayer, thumbnails: (any ThumbnailSource)?, with sketch: inout Sketch) {
    let labels = player.display.labels
    sketch.list.reset(size: sketch.list.size)
    sketch.list.background = Self.backdrop
    sketch.text(shelf.rawValue, x: Self.margin, y: 58, size: 52)
    sketch.text(
      (rowCount > rows ? labels.pageHint + "  ·  " : "") + "\(cursor + 1) of \(items.count)",
      x: sketch.width - Self.margin, y: 64, size: 30, color: Sketch.faint, anchor: 1)
    for index in visible {
      drawPicture(index, from: thumbnails, with: &sketch)
      hasTwoLines ? drawTwoLines(under: index, with: &sketch) : drawLine(under: index, player, with: &sketch)
    }
    drawScrollBar(with: &sketch)
    drawLegend(canMark: hasStars && player.interface.canMark, labels: labels, with: &sketch)
  }

  private func drawLegend(canMark: Bool, labels: ControlLabels, with sketch: inout Sketch) {
    let y = sketch.height - Self.footerHeight / 2 - 6
    guard !isAsking else {
      let question = "Delete this take for good?"
      sketch.text(question, x: Self.margin, y: y, size: 32, color: Sketch.alarm)
      return labels.drawLegend(
        [(.choose, "delete"), (.back, "keep")], x: Self.margin + sketch.measure(question, size: 32) + 40,
        y: y, with: &sketch)
    }
    var legend: [(verb: Interface.Verb, meaning: String)] = [
      (.choose, shelf == .dropped ? "bring back" : "play")
    ]
    if canMark { legend.append((.mark, "favourite")) }
    if hasTakes { legend.append((.takes, item.kind == .take ? "scenes" : "takes")) }
    if item.kind == .take { legend.append((.delete, "delete")) }
    labels.drawLegend(legend + [(.back, "back")], x: Self.margin, y: y, with: &sketch)
  }

  /// A file that the window named, such as bloom-2026-03-01-201500, as its scene and its time.
  private static func caption(ofSaved name: String) -> (title: String, time: String)? {
    let parts = Path.stem(of: name).split(separator: "-")
    guard let last = parts.lastIndex(where: { $0.count == 6 && $0.allSatisfy(\.isNumber) }), last >= 3,
      parts[last - 3...last].allSatisfy({ Int($0) != nil })
    else { return nil }
    let title = parts[..<(last - 3)].joined(separator: " ")
    return (
      title.isEmpty ? "take" : title.prefix(1).uppercased() + title.dropFirst(),
      "\(parts[last - 3..<last].joined(separator: "-")) \(parts[last].prefix(2)):\(parts[last].dropFirst(2).prefix(2))"
    )
  }

  private func drawPicture(_ index: Int, from thumbnails: (any ThumbnailSource)?, with sketch: inout Sketch) {
    let item = items[index]
    let corner = corner(of: index)
    let (rim, color) = index == cursor ? (6, Sketch.accent) : (1.5, Color(hex: 0x2A3040))
    sketch.box(at: corner - rim, size: pictureSize + 2 * rim, radius: rim, color: color)
    // An album shows its first song's cover.
    let pictured = item.songs.first ?? item.name
    if let picture = thumbnails?.thumbnail(of: pictured, on: shelf, size: sketch.pixels(in: pictureSize)) {
      sketch.image(picture, at: corner)
    } else {
      sketch.box(at: corner, size: pictureSize, color: .black)
      if item.kind == .album { drawRecord(around: corner + pictureSize / 2, with: &sketch) }
    }
  }

  private func drawLine(under index: Int, _ player: LivePlayer, with sketch: inout Sketch) {
    let item = items[index]
    let left = corner(of: index).x
    let star = star(of: index)
    let rank = player.interface.favourites.firstIndex(of: item.name)
    let saved = item.kind == .take || LookFile.isOne(item.name) ? Self.caption(ofSaved: item.name) : nil
    let title = saved?.title ?? (item.entry.map { "\($0 + 1)  " } ?? "") + Path.stem(of: item.name)
    let note =
      switch item.kind {
      case _ where shelf == .dropped: ""
      case _ where item.name == player.show.history.name: "playing"
      case .take: saved?.time ?? "take"
      case .saved: LookFile.isOne(item.name) ? "liked" : "saved"
      default: Library.kind(ofScene: item.name) ?? ""
      }
    let noteEnd = star.x - (rank == nil ? 26 : 50)
    let room = noteEnd - left - sketch.measure(note, size: 24) - 12
    sketch.text(
      title, x: left, y: star.y, size: 32, color: index == cursor ? .white : Sketch.pale, room: room)
    sketch.text(
      note, x: noteEnd, y: star.y + 2, size: 24,
      color: item.name == player.show.history.name ? Sketch.accent : Sketch.faint, anchor: 1)
    if let rank, rank < 9, items[0].entry == nil {
      sketch.text("\(rank + 1)", x: star.x - 22, y: star.y + 1, size: 22, color: Self.gold, anchor: 1)
    }
    guard rank != nil || (index == cursor && hasStars && player.interface.canMark) else { return }
    let points = (0..<10).map { (point: Int) -> SIMD2<Double> in
      let angle = tau * Double(point) / 10
      return star + SIMD2(sin(angle), -cos(angle)) * (point % 2 == 0 ? 15 : 6.5)
    }
    sketch.polygon(
      points, color: rank == nil ? Color(hex: 0, alpha: 0) : Self.gold,
      edge: rank == nil ? Sketch.faint : Self.gold)
  }

  /// For an album with no cover.
  private func drawRecord(around middle: SIMD2<Double>, with sketch: inout Sketch) {
    for groove in 2...5 {
      sketch.arc(
        around: middle, radius: pictureSize.min() * 0.08 * Double(groove), to: 1, width: 3,
        color: Color(hex: 0x3A4258))
    }
    sketch.line(from: middle, to: middle, width: pictureSize.min() * 0.16, color: Sketch.faint)
  }

  /// An album is named for its folder, and the folder around that is usually the artist.
  private func drawTwoLines(under index: Int, with sketch: inout Sketch) {
    let name = items[index].name
    let (title, detail) =
      shelf == .albums
      ? (Path.name(of: name), Path.name(of: Path.folder(of: name)))
      : Self.caption(ofSaved: name) ?? (Path.stem(of: name), "")
    let left = corner(of: index) + SIMD2(0, pictureSize.y)
    let color = index == cursor ? .white : Sketch.pale
    sketch.text(title, x: left.x, y: left.y + 32, size: 32, color: color, room: pictureSize.x)
    sketch.text(detail, x: left.x, y: left.y + 69, size: 27, color: Sketch.faint, room: pictureSize.x)
  }

  private func drawScrollBar(with sketch: inout Sketch) {
    guard rowCount > rows else { return }
    let x = sketch.width - Self.margin / 2
    let length = Double(rows) * (pictureSize.y + captionHeight) - captionHeight
    func point(_ row: Int) -> SIMD2<Double> {
      SIMD2(x, Self.headerHeight + length * Double(row) / Double(rowCount))
    }
    sketch.line(from: point(0), to: point(rowCount), width: 6, color: Color(hex: 0xFFFFFF, alpha: 0.1))
    sketch.line(from: point(topRow), to: point(topRow + rows), width: 6, color: Sketch.faint)
  }
}

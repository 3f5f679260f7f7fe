import PhaseloopBase
import PhaseloopEngine

// What the tiles, rows and pictures of the pages do.
extension Interface {
  private static let delayStep: Int = 10

  mutating func choose(_ tile: Home.Tile) {
    switch tile {
    case .jam: leave(with: .press(.jam))
    case .music: requests.append(.effect(.list(.albums)))
    case .scenes: requests.append(.effect(.list(.scenes)))
    case .loops: requests.append(.effect(.list(.loops)))
    case .mood, .settings: enter(.menu(menu(of: tile)))
    }
  }

  /// What a shelf holds has been read. The page that asked for it may have been left meanwhile.
  mutating func show(_ items: [Browser.Item], of shelf: Browser.Shelf, playing name: String) {
    guard shelf == .scenes || isAtHome else { return }
    if shelf == .albums {
      albums = items
      enter(.menu(menu(of: .music)))
    } else if items.isEmpty {
      enter(.menu(menu(of: .loops)))
    } else {
      enter(.browser(Browser(shelf, items, favourites: favourites, showing: name, size: size)))
    }
  }

  mutating func show(programs: [String]) {
    guard case .menu(let menu) = page, menu.item == .programs else { return }
    enter(.menu(Menu(tile: .music, items: programs.prefix(Menu.mostRows).map { .hear(.program($0)) })))
  }

  private func menu(of tile: Home.Tile) -> Menu {
    let items: [Menu.Item] =
      switch tile {
      case .music:
        [
          .albums, .shuffleAll, .press(.pause), .press(.nextSong), .press(.previousSong), .press(.shuffle),
          .lyrics, .hear(.system), .hear(.mic), .programs, .hear(.nothing),
        ]
      case .mood: [.mood, .ground, .pace, .like, .dislike, .favourites, .press(.demo)]
      case .loops: [.keep]
      default:
        [
          .press(.help), .press(.save), .press(.picture), .press(.fullscreen), .delay, .bringBack,
          .press(.blackout), .press(.quit),
        ]
      }
    return Menu(tile: tile, items: items.filter(isOffered))
  }

  /// Rows that could do nothing are left out.
  private func isOffered(_ item: Menu.Item) -> Bool {
    switch item {
    case .albums, .shuffleAll: !albums.isEmpty
    case .press(.pause), .lyrics: music != nil
    case .press(.nextSong), .press(.previousSong), .press(.shuffle): music?.hasSeveralSongs == true
    case .delay: isListening
    case .favourites: !favourites.isEmpty
    case .dislike: !isPlayingTake
    case .bringBack: !taste.dropped.isEmpty
    default: true
    }
  }

  mutating func choose(_ item: Menu.Item) {
    switch item {
    case .mood, .ground, .pace, .delay: change(item, by: 1)
    case .albums: enter(.browser(Browser(.albums, albums, size: size)))
    case .bringBack:
      enter(
        .browser(Browser(.dropped, taste.dropped.map { Browser.Item(name: $0, kind: .saved) }, size: size)))
    case .press(.help): enter(.help(isWhole: false))
    case .press(let control): leave(with: .press(control))
    case .shuffleAll: leave(with: .effect(.window(.sound(.play(paths: albums.flatMap(\.songs).shuffled())))))
    case .lyrics:
      taste.showsLyrics.toggle()
      leave(with: .taste(.lyrics))
    case .like: leave(with: .effect(.window(.like)))
    case .dislike: leave(with: .dislike)
    case .favourites: leave(with: .scene(.favourites(favourites)))
    case .keep: leave(with: .hold(.record, seat: 0))
    case .programs: requests.append(.effect(.window(.sound(.listPrograms))))
    case .hear(let choice):
      close()
      if choice != sound || offerTicks > 0 { listen(to: choice) }
    }
  }

  mutating func change(_ item: Menu.Item, by step: Int) {
    func turn<Value: Equatable>(_ value: inout Value, among values: [Value]) {
      value = values[((values.firstIndex(of: value) ?? 0) + step + values.count) % values.count]
    }
    switch item {
    case .mood: turn(&taste.wishes.mood, among: [.calm, nil, .wild])
    case .ground: turn(&taste.wishes.ground, among: [nil, .dark])
    case .pace: turn(&taste.wishes.pace, among: Wishes.Pace.allCases)
    case .delay:
      taste.delay = (taste.delay + step * Self.delayStep).clamped(to: Taste.delays)
      return requests.append(.taste(.delay))
    default: return
    }
    requests.append(.taste(item == .mood ? .mood : item == .ground ? .ground : .pace))
  }

  mutating func listen(to choice: SoundChoice) {
    offerTicks = 0
    sound = choice
    requests.append(.listen(to: choice))
  }

  mutating func choose(_ item: Browser.Item, from shelf: Browser.Shelf) {
    switch shelf {
    case .albums: leave(with: .effect(.window(.sound(.play(paths: [item.name])))))
    case .scenes, .loops: leave(with: .scene(item.entry.map(Cue.shortcut) ?? .named(item.name)))
    case .dropped:
      taste.dropped.removeAll { $0 == item.name }
      requests.append(.taste(.dropped))
      removeItem()
    }
  }

  mutating func mark(_ item: Browser.Item) {
    guard canMark else { return }
    let isOn = !favourites.contains(item.name)
    favourites = favourites.filter { $0 != item.name } + (isOn ? [item.name] : [])
    requests.append(.effect(.keepFavourite(item.name, isOn: isOn)))
  }

  /// The one under the browser's cursor. With the last, the browser goes too, and so does whatever led to it.
  mutating func removeItem() {
    guard case .browser(let browser) = page else { return }
    if browser.items.count > 1 { changeBrowser { $0.removeItem() } } else { open(.home(Home())) }
  }

  private mutating func leave(with request: Request) {
    close()
    requests.append(request)
  }
}

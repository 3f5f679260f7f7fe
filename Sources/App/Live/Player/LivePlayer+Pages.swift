import PhaseloopBase
import PhaseloopEngine

// What the controls do while the menu or the browser is open.

extension LivePlayer {
  /// Whether a page has the sticks and arrows.
  var isChoosing: Bool { page?.isHelp == false }

  mutating func open(_ page: Page) {
    self.page = page
    panel.close()
  }

  mutating func moveCursor(holding direction: SIMD2<Int>) {
    let step = pageRepeat.step(holding: direction)
    switch page {
    case .menu(var menu):
      menu.move(by: step)
      page = .menu(menu)
    case .browser(var browser):
      browser.fit(size)
      browser.move(by: step)
      page = .browser(browser)
    case .help, nil: break
    }
  }

  /// Returns whether the page had a use for it.
  mutating func tapOnPage(_ control: Control) -> Bool {
    switch (control, page) {
    case (_, .help), (_, nil): return false
    case (.mutate, .menu(let menu)), (.demo, .menu(let menu)): choose(menu.items[menu.row])
    case (.mutate, .browser(let browser)), (.demo, .browser(let browser)): choose(browser.item)
    case (.palette, .browser(let browser)): toggleFavourite(browser.item.name)
    case (.undo, _), (.panel, _), (.menu, .menu), (.browser, .browser): page = nil
    default: return false
    }
    return true
  }

  mutating func pointOnPage(at pixel: SIMD2<Double>, clicking: Bool) {
    switch page {
    case .menu(var menu):
      let isOnRow = menu.point(at: pixel, in: size)
      page = .menu(menu)
      guard clicking else { return }
      if isOnRow { choose(menu.items[menu.row]) } else { page = nil }
    case .browser(var browser):
      guard let (item, isOnStar) = browser.point(at: pixel) else { return }
      page = .browser(browser)
      if clicking { isOnStar ? toggleFavourite(item.name) : choose(item) }
    case .help, nil: break
    }
  }

  mutating func scrollPage(by steps: Int) {
    guard case .browser(var browser) = page else { return }
    browser.scroll(by: steps)
    page = .browser(browser)
  }

  private mutating func choose(_ item: Menu.Item) {
    page = nil
    // A click comes between ticks, when no command can be given.
    if let control = item.control { pendingTaps.append(control) }
    if item == .lastTake { effects.append(.openLastTake) }
    guard let choice = item.sound, choice != sound else { return }
    sound = choice
    effects.append(.window(.listen(to: choice)))
    if choice == .nothing { display.say("not listening") } else { listener.startAfresh() }
  }

  private mutating func choose(_ item: Browser.Item) {
    page = nil
    guard let index = set?.entries.firstIndex(where: { $0.name == item.name }) else {
      return effects.append(.choose(name: item.name))
    }
    jump(to: index)
  }

  private mutating func toggleFavourite(_ name: String) {
    guard !options.isKiosk else { return }
    favourites = favourites.contains(name) ? favourites.filter { $0 != name } : favourites + [name]
    effects.append(.keepFavourites(favourites))
  }
}

import PhaseloopBase

/// The help, the home screen with its menus, the browser and the panel. It takes the input that is its own, and passes the rest on.
package struct Interface {
  /// What a button means on a page.
  enum Verb: CaseIterable {
    case choose, mark, back, takes, delete
    /// Of the offer to listen, where Esc still quits.
    case decline

    /// It lies on the button of one control and the key of another, wherever the settings have put those.
    var controls: (button: Control, key: Control) {
      switch self {
      case .choose: (.mutate, .demo)
      case .mark: (.palette, .palette)
      case .back: (.undo, .close)
      case .takes: (.panel, .panel)
      case .delete: (.record, .record)
      case .decline: (.undo, .undo)
      }
    }
  }

  /// The songs that are playing.
  package struct Music {
    package let hasSeveralSongs: Bool
    package var isPaused: Bool = false
    package var isShuffled: Bool = false
  }

  /// The offer to listen goes away by itself, and is made again the next time.
  private static let offerLength: Int = Tick.count(in: 40)

  package var size: PixelSize = PixelSize(width: 1280, height: 720)
  private(set) var page: Page?
  /// The pages that led to it, for going back.
  private var trail: [Page] = []
  var panel: Panel = Panel()
  var favourites: [String]
  package internal(set) var taste: Taste
  /// Those of the music folder, when that was last read.
  var albums: [Browser.Item] = []
  // What decides which rows are offered.
  var isListening: Bool = false
  var isPlayingTake: Bool = false
  /// Nil while dropped music plays.
  var sound: SoundChoice?
  package internal(set) var music: Music?
  /// For how many more ticks it offers to listen to the speakers.
  var offerTicks: Int
  /// Marking a favourite writes a file, as saving does.
  let canMark: Bool
  private var keyRepeat: KeyRepeat = KeyRepeat()
  var requests: [Request] = []

  init(options: LiveOptions) {
    favourites = options.favourites
    taste = options.taste
    offerTicks = options.asksToListen ? Self.offerLength : 0
    sound = options.soundSource ?? .nothing
    canMark = options.bindings.offered.contains(.save)
  }

  package var isPanelOpen: Bool { panel.isOpen }
  package var panelKey: String? { panel.key }
  package var hasPageOpen: Bool { page != nil }
  package var isOffering: Bool { offerTicks > 0 && page == nil && !panel.isOpen }
  var isHelpOpen: Bool { if case .help = page { true } else { false } }
  var isAtHome: Bool { if case .home = page { true } else { false } }
  /// Whether a page has the sticks.
  var isChoosing: Bool { hasPageOpen && !isHelpOpen }
  /// Whether it has the arrows and the mouse.
  package var hasCursor: Bool { panel.isOpen || isChoosing }

  // MARK: Opening and closing

  mutating func open(_ page: Page) {
    close()
    self.page = page
  }

  /// From the home screen or one of its menus, which going back then returns to.
  mutating func enter(_ next: Page) {
    switch page {
    case .home, .menu: trail += [page].compactMap(\.self)
    default: close()
    }
    page = next
  }

  mutating func goBack() {
    if case .help(isWhole: true) = page {
      page = .help(isWhole: false)
    } else {
      page = trail.popLast()
      panel.close()
    }
  }

  mutating func togglePanel(seat: Int) {
    guard !panel.isOpen else { return close() }
    closePage()
    panel.isOpen = true
    panel.seat = seat
  }

  mutating func closePage() { (page, trail) = (nil, []) }

  mutating func close() {
    closePage()
    panel.close()
  }

  // MARK: Buttons and sticks

  /// Returns whether the open page has taken the button. A keyboard has Esc to close the panel, so its undo works there.
  mutating func take(_ control: Control, isOnPad: Bool = false) -> Bool {
    let verb = Verb.allCases.first { control == $0.controls.button || control == $0.controls.key }
    switch (page, verb, control) {
    case (nil, .choose, _) where isOffering: listen(to: .system)
    case (nil, _, .undo) where isOffering: listen(to: .nothing)
    case (nil, .back, _) where panel.isOpen && isOnPad: goBack()
    case (.help(isWhole: false), .choose, _): page = .help(isWhole: true)
    case (.home(let home), .choose, _): choose(home.tile)
    case (.home, .mark, _): choose(Menu.Item.like)
    case (.home, .takes, _): if !isPlayingTake { choose(Menu.Item.dislike) }
    case (.menu(let menu), .choose, _): choose(menu.item)
    case (.browser(let browser), _, _) where browser.isAsking:
      changeBrowser { $0.isAsking = false }
      guard verb == .choose else { break }
      requests.append(.effect(.deleteTake(path: browser.item.name)))
      if favourites.contains(browser.item.name) { mark(browser.item) }
      removeItem()
    case (.browser(let browser), .delete, _) where browser.item.kind == .take:
      changeBrowser { $0.isAsking = true }
    case (.browser(let browser), .takes, _) where browser.hasTakes: changeBrowser { $0.toggleTakes() }
    case (.browser, _, .previousScene), (.browser, _, .nextScene):
      changeBrowser { $0.turnPage(by: control.sceneStep) }
    case (.browser(let browser), .choose, _): choose(browser.item, from: browser.shelf)
    case (.browser(let browser), .mark, _): if browser.hasStars { mark(browser.item) }
    case (_?, .back, _), (.menu, .takes, _), (.browser, .takes, _): goBack()
    case (.home, _, .menu), (.menu, _, .menu), (.browser, _, .browser): closePage()
    default: return false
    }
    return true
  }

  mutating func move(holding direction: SIMD2<Int>) {
    let step = keyRepeat.step(holding: direction)
    offerTicks = max(0, offerTicks - 1)
    switch page {
    case .home(var home):
      home.move(by: step)
      page = .home(home)
    case .menu(var menu):
      menu.move(by: step)
      page = .menu(menu)
      if step.x != 0 { change(menu.item, by: step.x) }
    case .browser(var browser):
      browser.fit(size)
      browser.move(by: step)
      page = .browser(browser)
    case .help, nil: break
    }
  }

  mutating func changeBrowser(_ change: (inout Browser) -> Void) {
    guard case .browser(var browser) = page else { return }
    change(&browser)
    page = .browser(browser)
  }

  // MARK: The mouse

  mutating func point(at pixel: SIMD2<Double>, clicking: Bool) {
    switch page {
    case .home(var home):
      let isOnTile = home.point(at: pixel, in: size)
      page = .home(home)
      if clicking { isOnTile ? choose(home.tile) : goBack() }
    case .menu(var menu):
      let isOnRow = menu.point(at: pixel, in: size)
      page = .menu(menu)
      if clicking { isOnRow ? choose(menu.item) : goBack() }
    case .browser(var browser):
      guard let (item, isOnStar) = browser.point(at: pixel) else { return }
      page = .browser(browser)
      if clicking { isOnStar ? mark(item) : choose(item, from: browser.shelf) }
    case .help, nil: panel.point(at: pixel)
    }
  }

  mutating func scroll(by steps: Int) {
    panel.isOpen ? panel.scroll(by: steps) : changeBrowser { $0.scroll(by: steps) }
  }
}

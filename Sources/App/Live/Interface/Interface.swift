import PhaseloopBase
import PhaseloopEngine

/// The help, the menu, the browser and the panel. It takes the input that is its own, and passes the rest on.
package struct Interface {
  /// What a button means on the menu and in the browser.
  enum Verb {
    case choose, mark, back, takes, delete
    /// Of the offer to listen, where Esc still quits.
    case decline

    /// They lie on the buttons of these controls, wherever the settings have put those.
    init?(_ control: Control) {
      switch control {
      case .mutate, .demo: self = .choose
      case .palette: self = .mark
      case .undo: self = .back
      case .panel: self = .takes
      case .record: self = .delete
      default: return nil
      }
    }

    /// Those whose button and key a legend shows.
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
  struct Music {
    let hasSeveralSongs: Bool
    var isPaused: Bool = false
    var isShuffled: Bool = false
  }

  /// The offer to listen goes away by itself, and is made again the next time.
  private static let offerLength: Int = Tick.count(in: 40)
  private static let delayStep: Int = 10

  package var size: PixelSize = PixelSize(width: 1280, height: 720)
  private(set) var page: Page?
  var panel: Panel = Panel()
  private(set) var favourites: [String]
  /// Nil for a source that the menu does not have.
  var sound: SoundChoice?
  var music: Music?
  /// In milliseconds.
  private(set) var delay: Int
  /// For how many more ticks it offers to listen to the speakers.
  var offerTicks: Int
  /// Marking a favourite writes a file, as saving does.
  let canMark: Bool
  private var keyRepeat: KeyRepeat = KeyRepeat()
  private var requests: [Request] = []

  init(options: LiveOptions) {
    favourites = options.favourites
    delay = options.delay
    offerTicks = options.asksToListen ? Self.offerLength : 0
    sound = SoundChoice(rawValue: options.soundSource?.lowercased() ?? SoundChoice.nothing.rawValue)
    canMark = options.bindings.offered.contains(.save)
  }

  package var isPanelOpen: Bool { panel.isOpen }
  package var panelKey: String? { panel.key }
  package var hasPageOpen: Bool { page != nil }
  package var isOffering: Bool { offerTicks > 0 && page == nil && !panel.isOpen }
  var isHelpOpen: Bool { page?.isHelp == true }
  /// Whether a page has the sticks.
  var isChoosing: Bool { page?.isHelp == false }
  /// Whether it has the arrows and the mouse.
  package var hasCursor: Bool { panel.isOpen || isChoosing }

  mutating func nextRequest() -> Request? { requests.isEmpty ? nil : requests.removeFirst() }

  // MARK: Opening and closing

  mutating func open(_ page: Page) {
    self.page = page
    panel.close()
  }

  mutating func openBrowser(of items: [Browser.Item], showing name: String) {
    open(.browser(Browser(items, favourites: favourites, showing: name, size: size)))
  }

  mutating func togglePanel(seat: Int) {
    guard !panel.isOpen else { return close() }
    page = nil
    panel.isOpen = true
    panel.seat = seat
  }

  mutating func closePage() { page = nil }

  mutating func close() {
    page = nil
    panel.close()
  }

  // MARK: Buttons and sticks

  /// Returns whether the open page has taken the button.
  mutating func take(_ control: Control) -> Bool {
    switch (page, Verb(control), control) {
    case (nil, .choose, _) where isOffering: listen(to: .system)
    case (nil, _, .undo) where isOffering: listen(to: .nothing)
    case (.menu(let menu), .choose, _): choose(menu.items[menu.row])
    case (.browser(var browser), let verb, _) where browser.isAsking:
      if verb == .choose {
        requests.append(.deleteTake(path: browser.item.name))
        if favourites.contains(browser.item.name) { mark(browser.item) }
        browser.removeItem()
      }
      browser.isAsking = false
      page = .browser(browser)
    case (.browser(let browser), .delete, _) where browser.item.kind == .take:
      changeBrowser { $0.isAsking = true }
    case (.browser(let browser), .takes, _) where browser.hasTakes: changeBrowser { $0.toggleTakes() }
    case (.browser, _, .previousScene), (.browser, _, .nextScene):
      changeBrowser { $0.turnPage(by: control.sceneStep) }
    case (.browser(let browser), .choose, _): choose(browser.item)
    case (.browser(let browser), .mark, _): mark(browser.item)
    case (.menu, .back, _), (.browser, .back, _), (.menu, .takes, _), (.browser, .takes, _),
      (.menu, _, .menu), (.browser, _, .browser):
      page = nil
    default: return false
    }
    return true
  }

  mutating func move(holding direction: SIMD2<Int>) {
    let step = keyRepeat.step(holding: direction)
    offerTicks = max(0, offerTicks - 1)
    switch page {
    case .menu(var menu):
      menu.move(by: step)
      page = .menu(menu)
      if step.x != 0, menu.items[menu.row] == .delay { changeDelay(by: step.x) }
    case .browser(var browser):
      browser.fit(size)
      browser.move(by: step)
      page = .browser(browser)
    case .help, nil: break
    }
  }

  private mutating func changeBrowser(_ change: (inout Browser) -> Void) {
    guard case .browser(var browser) = page else { return }
    change(&browser)
    page = .browser(browser)
  }

  // MARK: The mouse

  mutating func point(at pixel: SIMD2<Double>, clicking: Bool) {
    switch page {
    case .menu(var menu):
      let isOnRow = menu.point(at: pixel, in: size)
      page = .menu(menu)
      guard clicking else { return }
      if isOnRow { choose(menu.items[menu.row]) } else { page = nil }
    case .browser(var browser):
      guard let (item, isOnStar) = browser.point(at: pixel) else { return }
      page = .browser(browser)
      if clicking { isOnStar ? mark(item) : choose(item) }
    case .help, nil: panel.point(at: pixel)
    }
  }

  mutating func scroll(by steps: Int) {
    panel.isOpen ? panel.scroll(by: steps) : changeBrowser { $0.scroll(by: steps) }
  }

  // MARK: Choosing

  private mutating func choose(_ item: Menu.Item) {
    guard item != .delay else { return changeDelay(by: 1) }
    page = nil
    if let control = item.control { requests.append(.press(control)) }
    if item == .favourites { requests.append(.scene(.favourites(favourites))) }
    if item == .lastTake { requests.append(.scene(.lastTake)) }
    if let choice = item.sound, choice != sound || offerTicks > 0 { listen(to: choice) }
  }

  private mutating func listen(to choice: SoundChoice) {
    offerTicks = 0
    sound = choice
    requests.append(.listen(to: choice))
  }

  private mutating func changeDelay(by steps: Int) {
    delay = (delay + steps * Self.delayStep).clamped(to: SoundSettings.delays)
    requests.append(.delay(milliseconds: delay))
  }

  private mutating func choose(_ item: Browser.Item) {
    page = nil
    requests.append(.scene(item.entry.map(Cue.shortcut) ?? .named(item.name)))
  }

  private mutating func mark(_ item: Browser.Item) {
    guard canMark else { return }
    let isOn = !favourites.contains(item.name)
    favourites = favourites.filter { $0 != item.name } + (isOn ? [item.name] : [])
    requests.append(.favourite(name: item.name, isOn: isOn))
  }
}

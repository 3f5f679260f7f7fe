/// What can take up the screen, one at a time.
enum Page {
  case help
  case menu(Menu)
  case browser(Browser)

  var isHelp: Bool {
    if case .help = self { true } else { false }
  }
}

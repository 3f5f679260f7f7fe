/// What can take up the screen, one at a time.
enum Page {
  /// The six things that matter, or on its second page all of them.
  case help(isWhole: Bool)
  case home(Home)
  case menu(Menu)
  case browser(Browser)
}

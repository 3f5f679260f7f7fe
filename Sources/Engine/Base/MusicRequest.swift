/// What the menu, the media keys and the desktop ask of the songs that are playing.
package enum MusicRequest: Equatable, Sendable {
  case pause(Bool)
  case togglePause, next, previous
  case shuffle(Bool)
}

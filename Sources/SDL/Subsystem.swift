import CSDL2

/// One of SDL's subsystems, running for as long as this object lasts.
///
/// SDL counts starts and stops, and one stop too many takes down the event queue that the window needs.
/// Swift runs `deinit` after a late throw from `init`, so the object is only made once the start has worked.
final class Subsystem {
  private let flag: UInt32

  private init(running flag: UInt32) { self.flag = flag }

  deinit { SDL_QuitSubSystem(flag) }

  static func start(_ flag: UInt32, orSay complaint: String) throws(SDLError) -> Subsystem {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1")
    try check(SDL_InitSubSystem(flag), complaint)
    return Subsystem(running: flag)
  }
}

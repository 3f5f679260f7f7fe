import Dispatch
import PhaseloopCSDL2

/// One of SDL's subsystems, running for as long as this object lasts.
///
/// SDL counts starts and stops, and one stop too many takes down the event queue that the window needs.
/// Swift runs `deinit` after a late throw from `init`, so no property is set until the start has worked.
final class Subsystem: Sendable {
  /// Every subsystem needs events. They are never stopped, so that no two threads can race to do it.
  private static let events: Int32 = {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1")
    return SDL_InitSubSystem(SDL_INIT_EVENTS)
  }()

  private let flag: UInt32
  private let stopQueue: DispatchQueue?

  init(_ flag: UInt32, stoppingOn queue: DispatchQueue? = nil, orSay complaint: String) throws {
    try check(Self.events, complaint)
    try check(SDL_InitSubSystem(flag), complaint)
    self.flag = flag
    stopQueue = queue
  }

  deinit {
    if let stopQueue {
      stopQueue.async { [flag] in SDL_QuitSubSystem(flag) }
    } else {
      SDL_QuitSubSystem(flag)
    }
  }
}

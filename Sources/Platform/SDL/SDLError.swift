import PhaseloopCSDL2

/// A call into SDL that failed, with SDL's own reason.
package struct SDLError: Error, CustomStringConvertible {
  package let description: String

  init(message: String) { description = message }

  /// Reads the reason at once, before another call can replace it.
  init(_ attempt: String) { description = "\(attempt): \(String(cString: SDL_GetError()))" }
}

func check(_ status: Int32, _ attempt: @autoclosure () -> String) throws(SDLError) {
  if status < 0 { throw SDLError(attempt()) }
}

func unwrap<Pointer>(_ pointer: Pointer?, _ attempt: @autoclosure () -> String) throws(SDLError) -> Pointer {
  guard let pointer else { throw SDLError(attempt()) }
  return pointer
}

func text(_ characters: UnsafePointer<CChar>?) -> String? { characters.map { String(cString: $0) } }

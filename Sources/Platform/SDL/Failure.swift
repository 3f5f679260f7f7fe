import PhaseloopBase
import PhaseloopCSDL2

func check(_ status: Int32, _ attempt: @autoclosure () -> String) throws {
  if status < 0 { throw failure(of: attempt()) }
}

func unwrap<Pointer>(_ pointer: Pointer?, _ attempt: @autoclosure () -> String) throws -> Pointer {
  guard let pointer else { throw failure(of: attempt()) }
  return pointer
}

/// Reads SDL's reason at once, before another call can replace it.
private func failure(of attempt: String) -> Problem { .failure("\(attempt): \(text(SDL_GetError()) ?? "")") }

func text(_ characters: UnsafePointer<CChar>?) -> String? { characters.map { String(cString: $0) } }

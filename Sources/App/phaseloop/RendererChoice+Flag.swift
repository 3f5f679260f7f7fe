import PhaseloopBase
import PhaseloopGL
import PhaseloopGPU
import PhaseloopOptions
import PhaseloopWindow

extension RendererChoice {
  init(_ invocation: Invocation) throws {
    let text = invocation.text(.renderer) ?? Self.auto.rawValue
    guard let choice = Self.allCases.first(where: { $0.rawValue.matches(text) }) else {
      throw Problem.badInput("--renderer: \(quoted(text)) is not auto, cpu or gpu")
    }
    self = choice
  }

  /// For drawing with no window. That stays on the processor unless it is asked not to, so that its pixels are the same
  /// on every machine.
  func headlessGPU() throws -> GPU? {
    guard self == .gpu else { return nil }
    return try reporting(at: "--renderer gpu") { try GPU(checked: .headless()) }
  }
}

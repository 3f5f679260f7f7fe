import PhaseloopBase
import PhaseloopGL
import PhaseloopGPU
import PhaseloopOptions
import PhaseloopWindow

extension RendererChoice {
  init(_ invocation: Invocation) throws { self = try invocation.choice(.renderer) ?? .auto }

  /// For drawing with no window. That stays on the processor unless it is asked not to, so that its pixels are the same
  /// on every machine.
  func headlessGPU() throws -> GPU? {
    guard self == .gpu else { return nil }
    return try reporting(at: "--renderer gpu") { try GPU(checked: .headless()) }
  }
}

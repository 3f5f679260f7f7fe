import PhaseloopBase
import PhaseloopMIDI
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopSDL

Interrupt.install()
var status: Int32 = 0
// For the window, a signal is one of the ways to quit.
var endsBySignal: Bool = true
do {
  let invocation = try Invocation(Host.arguments)
  endsBySignal = invocation.verb == .plot ? invocation.has(.output) : invocation.verb != .play
  switch invocation.verb {
  case _ where invocation.has(.help): try File.standardOutput.write(Manual.help(for: invocation.verb))
  case _ where invocation.has(.version): try File.standardOutput.write("phaseloop \(Manual.version)\n")
  case .play: try play(invocation)
  case .plot: try plot(invocation)
  case .render: try render(invocation)
  case .direct: try direct(invocation)
  case .sections: try sections(invocation)
  case .list: try list(invocation)
  case .show: try show(invocation)
  case .check: try check(invocation)
  case .bench: try bench(invocation)
  case .generate: try generate(invocation)
  }
} catch {
  report("\(error)")
  if error is Interrupt { endsBySignal = true }
  status = (error as? Problem)?.kind == .badInput ? 2 : 1
}
if endsBySignal { Interrupt.passOn() }
Host.finish(status: status, abruptly: !AudioSystem.finishClosing(within: 0.5) || MIDIInput.isListening)

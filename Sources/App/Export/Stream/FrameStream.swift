import Dispatch
import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import Synchronization

/// Gives the window's pictures to other programs. Each reader has a thread that writes it the newest frame, so a slow one
/// misses frames, and the window never waits.
package final class FrameStream: Sendable {
  private struct State {
    var newest: (number: Int, frame: FrameBuffer)?
    /// Each is signalled when there is a new frame.
    var readers: [DispatchSemaphore] = []
    var frames: [FrameBuffer] = []
  }

  private static let mostReaders: Int = 4

  package let size: PixelSize
  private let rate: FrameRate
  private let pipe: NamedPipe?
  private let state: Mutex<State> = Mutex(State())

  /// `path` is a named pipe, which is made if need be, or - for standard output.
  package init(path: String, size: PixelSize, rate: FrameRate) throws {
    let isOutput = path == "-" || File.standardOutput.isAt(path)
    guard !isOutput || !File.standardOutput.isTerminal else {
      throw Problem.badInput("raw frames are not for a terminal; pipe them somewhere")
    }
    (self.size, self.rate) = (size, rate)
    pipe = isOutput ? nil : try NamedPipe(path: path)
    guard let pipe else {
      try serve(.standardOutput)
      return
    }
    try startThread { [self] in
      while true {
        let hasRoom = state.withLock { $0.readers.count } < (pipe.takesSeveral ? Self.mostReaders : 1)
        if hasRoom, let file = pipe.accept() { try? serve(file) }
        Host.sleep(seconds: 0.05)
      }
    }
  }

  package var hasReaders: Bool { state.withLock { !$0.readers.isEmpty } }

  /// One that no reader is being given.
  package func freeFrame() -> FrameBuffer {
    state.withLock { (state: inout State) in
      for index in state.frames.indices where isKnownUniquelyReferenced(&state.frames[index]) {
        return state.frames[index]
      }
      state.frames.append(FrameBuffer(size: size))
      return state.frames[state.frames.count - 1]
    }
  }

  /// The time that readers are told for a frame. `position` counts ticks.
  package func time(at position: Double) -> Seconds { Double(number(at: position)) / rate.perSecond }

  private func number(at position: Double) -> Int { Int((position / rate.position(ofFrame: 1)).rounded()) }

  package func send(_ frame: FrameBuffer, at position: Double) {
    state.withLock { (state: inout State) in
      state.newest = state.readers.isEmpty ? nil : (number(at: position), frame)
      for reader in state.readers { reader.signal() }
    }
  }

  package func close() { pipe?.remove() }

  private func serve(_ file: File) throws {
    let bell = DispatchSemaphore(value: 0)
    file.enlargePipe()
    state.withLock { $0.readers.append(bell) }
    try startThread { [self] in
      // All that can fail is a write to a reader that has gone.
      try? write(to: file, whenever: bell)
      state.withLock { $0.readers.removeAll { $0 === bell } }
    }
  }

  private func write(to file: File, whenever bell: DispatchSemaphore) throws {
    try file.write(NUT.header(size: size, rate: rate))
    var sent: (first: Int, last: Int)?
    while true {
      bell.wait()
      guard let (number, frame) = state.withLock({ $0.newest }), number > sent?.last ?? .min else { continue }
      let first = sent?.first ?? number
      sent = (first, number)
      try file.write(NUT.prefix(ofFrame: number - first, size: size))
      try withExtendedLifetime(frame) { try frame.write(to: file) }
    }
  }
}

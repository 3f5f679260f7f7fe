import PhaseloopBase

package struct Pipe {
  package let reader: File
  package let writer: File

  package init(name: String) throws {
    var ends: [Int32] = [0, 0]
    try require(pipe(&ends), or: "no pipe to \(name) can be made")
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    reader = File(descriptor: ends[0], name: name)
    writer = File(descriptor: ends[1], name: name)
  }
}

extension File {
  /// Lets a frame of video through in a few writes instead of hundreds.
  package func enlargePipe() {
    #if os(Linux)
      let setPipeSize: Int32 = 1031
      _ = fcntl(descriptor, setPipeSize, 1 << 20)
    #endif
  }
}

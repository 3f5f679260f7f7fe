// The last private-use characters stand in for the bytes of a file's name that is not UTF-8.
extension Unicode.Scalar {
  private static let standIns: Range<UInt32> = 0x10_FD80..<0x10_FE00

  /// ASCII stands for itself.
  package init(standingFor byte: UInt8) {
    self = (byte < 0x80 ? nil : Self(Self.standIns.lowerBound + UInt32(byte - 0x80))) ?? Self(byte)
  }

  package var strayByte: UInt8? {
    Self.standIns.contains(value) ? UInt8(value - Self.standIns.lowerBound) + 0x80 : nil
  }

  /// As it is shown to people.
  package var legible: Unicode.Scalar { strayByte == nil ? self : "\u{FFFD}" }
}

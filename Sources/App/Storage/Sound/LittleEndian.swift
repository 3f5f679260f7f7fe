extension [UInt8] {
  @inline(__always) func littleEndian(at offset: Int, length: Int) -> UInt64 {
    var value: UInt64 = 0
    for index in 0..<length { value |= UInt64(self[offset + index]) &<< UInt64(8 * index) }
    return value
  }
}

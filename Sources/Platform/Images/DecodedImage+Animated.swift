import PhaseloopBase
import PhaseloopCImages
import PhaseloopPosix

// The first frame of an animation may cover only part of its canvas. The rest is clear.

extension DecodedImage {
  func decodeWebP(_ bytes: [UInt8]) -> Bool {
    bytes.withUnsafeBufferPointer { (bytes: UnsafeBufferPointer<UInt8>) in
      var data = WebPData(bytes: bytes.baseAddress, size: bytes.count)
      guard let parts = WebPDemux(&data) else { return false }
      defer { WebPDemuxDelete(parts) }
      let width = Int(WebPDemuxGetI(parts, WEBP_FF_CANVAS_WIDTH))
      guard reserve(width: width, height: Int(WebPDemuxGetI(parts, WEBP_FF_CANVAS_HEIGHT))),
        let decoder = WebPAnimDecoderNew(&data, nil)
      else { return false }
      defer { WebPAnimDecoderDelete(decoder) }
      var canvas: UnsafeMutablePointer<UInt8>?
      var time: Int32 = 0
      guard WebPAnimDecoderGetNext(decoder, &canvas, &time) != 0 else { return false }
      UnsafeMutableRawBufferPointer(pixels).copyMemory(
        from: UnsafeRawBufferPointer(start: canvas, count: 4 * size.area))

      func chunk(_ name: String) -> UnsafeBufferPointer<UInt8>? {
        var found = WebPChunkIterator()
        guard WebPDemuxGetChunk(parts, name, 1, &found) != 0 else { return nil }
        return UnsafeBufferPointer(start: found.chunk.bytes, count: found.chunk.size)
      }
      profile = chunk("ICCP").flatMap(ColorProfile.init)
      if let exif = chunk("EXIF") { readExif(exif) }
      return true
    }
  }

  func decodeGIF(_ path: String) -> Bool {
    guard let gif = DGifOpenFileName(path.systemName, nil) else { return false }
    defer { DGifCloseFile(gif, nil) }
    var control = GraphicsControlBlock()
    control.TransparentColor = NO_TRANSPARENT_COLOR
    var record = UNDEFINED_RECORD_TYPE
    while DGifGetRecordType(gif, &record) == GIF_OK, record == EXTENSION_RECORD_TYPE {
      var code: Int32 = 0
      var block: UnsafeMutablePointer<GifByteType>?
      guard DGifGetExtension(gif, &code, &block) == GIF_OK else { return false }
      if code == GRAPHICS_EXT_FUNC_CODE, let block { DGifExtensionToGCB(Int(block[0]), block + 1, &control) }
      while block != nil {
        guard DGifGetExtensionNext(gif, &block) == GIF_OK else { return false }
      }
    }
    guard record == IMAGE_DESC_RECORD_TYPE, DGifGetImageDesc(gif) == GIF_OK else { return false }
    return readFrame(of: gif, clearIndex: Int(control.TransparentColor))
  }

  private func readFrame(of gif: UnsafeMutablePointer<GifFileType>, clearIndex: Int) -> Bool {
    let frame = gif.pointee.Image
    guard let palette = (frame.ColorMap ?? gif.pointee.SColorMap)?.pointee,
      reserve(
        width: Int(max(gif.pointee.SWidth, frame.Left + frame.Width)),
        height: Int(max(gif.pointee.SHeight, frame.Top + frame.Height)))
    else { return false }
    let passes = frame.Interlace ? [(0, 8), (4, 8), (2, 4), (1, 2)] : [(0, 1)]
    var line = Array(repeating: GifPixelType(0), count: Int(frame.Width))
    for row in passes.flatMap({ stride(from: $0, to: Int(frame.Height), by: $1) }) {
      guard DGifGetLine(gif, &line, frame.Width) == GIF_OK else { return false }
      for (column, index) in line.enumerated() where index != clearIndex && index < palette.ColorCount {
        let color = palette.Colors[Int(index)]
        pixels[(Int(frame.Top) + row) * size.width + Int(frame.Left) + column] =
          unsafeBitCast(SIMD4(color.Red, color.Green, color.Blue, 255), to: UInt32.self)
      }
    }
    return true
  }
}

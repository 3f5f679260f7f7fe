import PhaseloopCImages

/// What a picture's numbers mean, through Little CMS.
final class ColorProfile {
  private let handle: cmsHPROFILE

  /// Nil for one that is damaged, which browsers ignore too.
  init?(_ bytes: UnsafeBufferPointer<UInt8>) {
    guard let handle = cmsOpenProfileFromMem(bytes.baseAddress, UInt32(bytes.count)) else { return nil }
    self.handle = handle
  }

  /// `points` are x and y of white, red, green and blue.
  init?(gamma: Double, points: [Double]) {
    func point(_ index: Int) -> cmsCIExyY { cmsCIExyY(x: points[2 * index], y: points[2 * index + 1], Y: 1) }
    var white = point(0)
    var primaries = cmsCIExyYTRIPLE(Red: point(1), Green: point(2), Blue: point(3))
    let curve = cmsBuildGamma(nil, gamma)
    defer { cmsFreeToneCurve(curve) }
    guard let handle = cmsCreateRGBProfile(&white, &primaries, [curve, curve, curve]) else { return nil }
    self.handle = handle
  }

  deinit { cmsCloseProfile(handle) }

  /// Changes the first three bytes of each pixel to sRGB. False if the profile is for another kind of pixel.
  func convert(_ pixels: UnsafeMutableBufferPointer<UInt32>, hasInks: Bool) -> Bool {
    let layout =
      hasInks ? layout_inks : cmsGetColorSpace(handle) == cmsSigGrayData ? layout_grey : layout_rgba
    let screen = cmsCreate_sRGBProfile()
    defer { cmsCloseProfile(screen) }
    guard
      let transform = cmsCreateTransform(handle, layout, screen, layout_rgba, UInt32(INTENT_PERCEPTUAL), 0)
    else {
      return false
    }
    defer { cmsDeleteTransform(transform) }
    cmsDoTransform(transform, pixels.baseAddress, pixels.baseAddress, UInt32(pixels.count))
    return true
  }
}

import PhaseloopBase
import PhaseloopCSDL2
import PhaseloopPosix

/// The connection to the desktop. It lasts as long as this object.
package final class Video {
  package struct Display {
    package let name: String
    package let corner: SIMD2<Int>
    package let size: PixelSize
    package let refreshRate: Int
  }

  /// Without a GPU, SDL would draw through software OpenGL: three times slower, and 100 MB larger.
  package let hasGPU: Bool
  private let subsystem: Subsystem

  package init() throws {
    let advice = "there is no display to open a window on; `phaseloop render` draws to a file instead"
    #if os(Linux)
      // Probing for a desktop that cannot be there only makes its libraries complain.
      let ways = ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"]
      guard ways.contains(where: { Host.variable($0) != nil }) || Path.exists("/dev/dri") else {
        throw Problem.failure(advice)
      }
      hasGPU =
        Path.contents(of: "/dev/dri").contains { $0.hasPrefix("renderD") }
        || ["/dev/nvidia0", "/dev/dxg"].contains(where: Path.exists)
    #else
      hasGPU = true
    #endif
    // A compositor that is bypassed stops drawing every other window's effects.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0")
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0")
    SDL_SetHint(SDL_HINT_APP_NAME, "phaseloop")
    subsystem = try Subsystem(SDL_INIT_VIDEO, orSay: advice)
    // Only X11 takes plain memory from SDL 2. Wayland needs OpenGL, even if that is in software.
    if !hasGPU, isX11 {
      SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0")
    }
    // With no display, SDL quietly falls back on a driver that shows nothing.
    if ["offscreen", "dummy"].contains(driver), Host.variable("SDL_VIDEODRIVER") == nil {
      throw Problem.failure(advice)
    }
  }

  private var driver: String? { text(SDL_GetCurrentVideoDriver()) }

  package var isX11: Bool { driver == "x11" }

  /// Also through Xwayland.
  package var isOnWayland: Bool { driver == "wayland" || isX11 && Host.variable("WAYLAND_DISPLAY") != nil }

  package var displays: [Display] {
    (0..<max(0, SDL_GetNumVideoDisplays())).map { (index: Int32) in
      var mode = SDL_DisplayMode()
      SDL_GetDesktopDisplayMode(index, &mode)
      var bounds = SDL_Rect()
      SDL_GetDisplayBounds(index, &bounds)
      return Display(
        name: text(SDL_GetDisplayName(index)) ?? "", corner: SIMD2(Int(bounds.x), Int(bounds.y)),
        size: PixelSize(width: Int(mode.w), height: Int(mode.h)), refreshRate: Int(mode.refresh_rate))
    }
  }
}

import PhaseloopBase
import PhaseloopCSDL2
import PhaseloopPosix

/// Every pad that is plugged in. They come and go, and work without the window's focus.
package final class Gamepads {
  private enum Pad {
    case controller(OpaquePointer)
    /// One that SDL has no mapping for.
    case joystick(OpaquePointer)
  }

  /// What an unmapped joystick's first axes stand for.
  private static let plainAxes: [String] = ["leftx", "lefty", "rightx", "righty"]
  /// By instance id, which unlike the device index stays the same while a pad is plugged in.
  private var pads: [SDL_JoystickID: Pad] = [:]
  private let subsystem: Subsystem

  /// SDL itself reads mappings from SDL_GAMECONTROLLERCONFIG. Those of `mappingFiles` that exist add to them.
  package init(mappingFiles: [String]) throws {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1")
    subsystem = try Subsystem(SDL_INIT_GAMECONTROLLER, orSay: "pads cannot be used")
    for path in mappingFiles where Path.exists(path) {
      SDL_GameControllerAddMappingsFromRW(SDL_RWFromFile(path.systemName, "rb"), 1)
    }
  }

  package var attached: [(name: String, isMapped: Bool)] {
    (0..<max(0, SDL_NumJoysticks())).map {
      (text(SDL_JoystickNameForIndex($0)) ?? "joystick", SDL_IsGameController($0) == SDL_TRUE)
    }
  }

  /// Each strength is from 0 to 1. A pad with no motors ignores it.
  package func rumble(_ only: Int?, low: Double, high: Double, seconds: Double) {
    for case (let identity, .controller(let pointer)) in pads where only ?? Int(identity) == Int(identity) {
      SDL_GameControllerRumble(pointer, UInt16(low * 65535), UInt16(high * 65535), UInt32(seconds * 1000))
    }
  }

  func translate(_ raw: SDL_Event, _ handle: (InputEvent) -> Void) {
    switch SDL_EventType(raw.type) {
    case SDL_JOYDEVICEADDED:
      open(device: raw.jdevice.which).map(handle)
    case SDL_JOYDEVICEREMOVED:
      switch pads.removeValue(forKey: raw.jdevice.which) {
      case .controller(let pointer): SDL_GameControllerClose(pointer)
      case .joystick(let pointer): SDL_JoystickClose(pointer)
      case nil: return
      }
      handle(.padRemoved(Int(raw.jdevice.which)))
    // Every other event has its pad in the same place.
    case _ where pads[raw.jaxis.which] == nil: break
    case SDL_CONTROLLERAXISMOTION:
      let name = text(SDL_GameControllerGetStringForAxis(SDL_GameControllerAxis(Int32(raw.caxis.axis))))
      handle(.padAxis(Int(raw.caxis.which), name ?? "", value: Self.tilt(raw.caxis.value)))
    case SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLERBUTTONUP:
      let name = text(
        SDL_GameControllerGetStringForButton(SDL_GameControllerButton(Int32(raw.cbutton.button))))
      handle(.padButton(Int(raw.cbutton.which), name ?? "", isDown: raw.cbutton.state != 0))
    case SDL_JOYAXISMOTION, SDL_JOYBUTTONDOWN, SDL_JOYBUTTONUP, SDL_JOYHATMOTION:
      if case .joystick(let joystick) = pads[raw.jaxis.which] { translate(raw, of: joystick, handle) }
    default: break
    }
  }

  private func translate(_ raw: SDL_Event, of joystick: OpaquePointer, _ handle: (InputEvent) -> Void) {
    let pad = Int(raw.jaxis.which)
    switch SDL_EventType(raw.type) {
    case SDL_JOYAXISMOTION:
      // An axis that rests at one end is a trigger or a throttle, and would push forever.
      var rest: Int16 = 0
      SDL_JoystickGetAxisInitialState(joystick, Int32(raw.jaxis.axis), &rest)
      guard raw.jaxis.axis < Self.plainAxes.count, abs(Self.tilt(rest)) < 0.5 else { return }
      handle(.padAxis(pad, Self.plainAxes[Int(raw.jaxis.axis)], value: Self.tilt(raw.jaxis.value)))
    case SDL_JOYHATMOTION:
      for (bit, name) in ["dpup", "dpright", "dpdown", "dpleft"].enumerated() {
        handle(.padButton(pad, name, isDown: raw.jhat.value >> bit & 1 == 1))
      }
    default:
      guard raw.jbutton.button < PadFamily.plainButtons.count else { return }
      handle(.padButton(pad, PadFamily.plainButtons[Int(raw.jbutton.button)], isDown: raw.jbutton.state != 0))
    }
  }

  private func open(device: Int32) -> InputEvent? {
    let identity: SDL_JoystickID = SDL_JoystickGetDeviceInstanceID(device)
    guard pads[identity] == nil else { return nil }
    if SDL_IsGameController(device) == SDL_TRUE, let controller = SDL_GameControllerOpen(device) {
      pads[identity] = .controller(controller)
      let family: PadFamily =
        switch SDL_GameControllerGetType(controller) {
        case SDL_CONTROLLER_TYPE_PS3, SDL_CONTROLLER_TYPE_PS4, SDL_CONTROLLER_TYPE_PS5: .playStation
        case SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO, SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_PAIR:
          .nintendo
        default: .xbox
        }
      return .padAdded(name: text(SDL_GameControllerName(controller)) ?? "pad", family: family)
    }
    guard let joystick = SDL_JoystickOpen(device) else { return nil }
    pads[identity] = .joystick(joystick)
    return .padAdded(name: text(SDL_JoystickName(joystick)) ?? "joystick", family: .numbered)
  }

  /// An axis reaches -32768, which has no opposite.
  private static func tilt(_ value: Int16) -> Double { max(-1, Double(value) / 32767) }
}

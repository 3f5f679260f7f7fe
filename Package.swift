// swift-tools-version: 6.0
import PackageDescription

/// For the small modules that hot loops call into. The compiler inlines only public functions across
/// modules, so these say `public` where the rest say `package`. No library is exported.
let inlined: [SwiftSetting] = [.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))]

/// Keeps a kernel's code inside its own module, where it is compiled for the right processor.
let sealed: [SwiftSetting] = [.unsafeFlags(["-disable-cmo"])]

/// Pixel loops are of no use unoptimised, and index only within buffers of a fixed size.
let hotLoops: [SwiftSetting] = [.unsafeFlags(["-Ounchecked", "-enforce-exclusivity=unchecked"])]

let folders: [String: String] = [
  "Numerics": "Engine/Base/Numerics", "Diagnostics": "Engine/Base/Diagnostics", "Drawing": "Engine/Base/Drawing",
  "GameLoop": "Engine/Base/GameLoop", "JSON": "Engine/JSON", "ECS": "Engine/ECS", "Formula": "Engine/Formula",
  "Sound": "Engine/Sound", "Scene": "Engine/Scene", "Show": "Engine/Playback", "Posix": "Platform/Posix",
  "SDL": "Platform/SDL", "Tile": "Rendering/Tile", "Kernel": "Rendering/Kernel",
  "KernelAVX2": "Rendering/KernelAVX2", "Raster": "Rendering/Raster", "Controls": "App/Live/Controls",
  "HUD": "App/Live/HUD", "Export": "App/Export", "Options": "App/Options",
]

func module(_ name: String, _ imports: [String] = [], settings: [SwiftSetting] = []) -> Target {
  .target(
    name: name, dependencies: imports.map { .target(name: $0) }, path: "Sources/" + (folders[name] ?? name),
    swiftSettings: settings)
}

// The kernel is compiled a second time for AVX2, and the processor decides at run time.
#if arch(x86_64)
  let fastKernels: [Target] = [
    module(
      "KernelAVX2", ["CLanes", "Drawing", "Tile"],
      settings: hotLoops + sealed + [.unsafeFlags(["-Xcc", "-march=x86-64-v3"])])
  ]
#else
  let fastKernels: [Target] = []
#endif

// Only Homebrew needs pkg-config to find SDL. On Linux, its flags draw a warning from SwiftPM.
#if os(macOS)
  let sdlPackage: String? = "SDL2_ttf"
#else
  let sdlPackage: String? = nil
#endif

/// From the ground up. Each imports only from those before it.
let modules: [Target] =
  [
    module("Numerics", settings: inlined),
    module("Diagnostics"),
    module("Posix", ["Diagnostics", "Numerics"]),
    module("JSON", ["Diagnostics", "Numerics", "Posix"]),
    module("ECS", settings: inlined),
    module("GameLoop", settings: inlined),
    module("Formula", ["Diagnostics", "Numerics"], settings: inlined),
    module("Drawing", ["Diagnostics", "Numerics"], settings: inlined),
    module("Sound", ["Diagnostics", "GameLoop", "Numerics", "Posix"]),
    module(
      "Scene", ["Diagnostics", "Drawing", "ECS", "Formula", "GameLoop", "JSON", "Numerics", "Posix", "Sound"]),
    .target(name: "CAssets", cSettings: [.unsafeFlags(["-Wno-c23-extensions"])]),
    module(
      "Show",
      ["CAssets", "Diagnostics", "Drawing", "GameLoop", "JSON", "Numerics", "Posix", "Scene", "Sound"]),
    module("Controls", ["Diagnostics", "GameLoop", "JSON", "Numerics", "Scene", "Show"]),
    module("HUD", ["Controls", "Drawing", "GameLoop", "Numerics", "Scene"]),
    .target(name: "CLanes", path: "Sources/Rendering/CLanes"),
    module("Tile", ["Drawing"], settings: inlined),
    module("Kernel", ["CLanes", "Drawing", "Tile"], settings: hotLoops + sealed),
  ] + fastKernels + [
    module(
      "Raster", ["CLanes", "Drawing", "Kernel", "Numerics", "Posix", "Tile"] + fastKernels.map(\.name),
      settings: hotLoops),
    module("Projection", ["Drawing", "GameLoop", "Posix", "Raster", "Show"]),
    .systemLibrary(name: "CZlib", path: "Sources/Platform/CZlib"),
    module(
      "Export",
      [
        "CZlib", "Diagnostics", "Drawing", "GameLoop", "JSON", "Numerics", "Posix", "Projection", "Show",
        "Sound",
      ]),
    module("Options", ["Diagnostics", "Drawing", "Numerics"]),
  ]

/// Named one by one, because a target is not rebuilt for a change in a module that it only reaches indirectly.
let everything: [Target.Dependency] = modules.map { .target(name: $0.name) }

let package: Package = Package(
  name: "phaseloop",
  platforms: [.macOS(.v15)],
  products: [.executable(name: "phaseloop", targets: ["phaseloop"])],
  targets: modules + [
    .systemLibrary(
      name: "CSDL2", path: "Sources/Platform/CSDL2", pkgConfig: sdlPackage, providers: [.brew(["sdl2", "sdl2_ttf", "sdl2_image"])]),
    module("SDL", ["CSDL2", "Drawing", "Numerics", "Posix"]),
    .executableTarget(
      name: "phaseloop", dependencies: everything + ["SDL"], path: "Sources/App/phaseloop",
      // The program then runs where there is no Swift toolchain.
      linkerSettings: [.unsafeFlags(["-static-stdlib"], .when(platforms: [.linux]))]),
    .testTarget(name: "PhaseloopTests", dependencies: everything),
  ]
)

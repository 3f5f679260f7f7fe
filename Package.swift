// swift-tools-version: 6.0
import PackageDescription

/// A target in `Sources/FOLDER/NAME`. Every name has a prefix, since a package that uses the library may share none.
func module(_ folder: String, _ name: String, _ imports: [Target], settings: [SwiftSetting] = []) -> Target {
  .target(
    name: "Phaseloop" + name, dependencies: names(imports), path: "Sources/\(folder)/\(name)",
    swiftSettings: settings)
}

/// Every import is named, because a target is not rebuilt for a change in one that it only reaches indirectly.
func names(_ targets: [Target]) -> [Target.Dependency] { targets.map { .target(name: $0.name) } }

// MARK: Engine: no files, threads or unsafe flags

let base: Target = .target(name: "PhaseloopBase", path: "Sources/Engine/Base")
let engine: Target = .target(
  name: "PhaseloopEngine", dependencies: names([base]), path: "Sources/Engine", exclude: ["Base", "BuiltIn"])
let embedScenes: Target = .plugin(
  name: "PhaseloopEmbedScenes", capability: .buildTool(), path: "Plugins/EmbedScenes", exclude: ["embed"])
let builtIn: Target = .target(
  name: "PhaseloopBuiltIn", path: "Sources/Engine/BuiltIn", plugins: ["PhaseloopEmbedScenes"])

let kit: Target = .target(name: "PhaseloopKit", dependencies: names([base, engine, builtIn]))

// MARK: Platform

// Only Homebrew needs pkg-config. On Linux its flags draw a warning from SwiftPM, so Pango's folders are listed.
#if os(macOS)
  let sdlPackage: String? = "SDL2_image"
  let pangoPackage: String? = "pangocairo"
#else
  let sdlPackage: String? = nil
  let pangoPackage: String? = nil
#endif
let pangoFolders: [String] =
  ["pango-1.0", "glib-2.0", "harfbuzz", "cairo", "freetype2"].map { "/usr/include/" + $0 }
  + ["lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"].map { "/usr/\($0)/glib-2.0/include" }
let pangoHeaders: [SwiftSetting] = [
  .unsafeFlags(pangoFolders.flatMap { ["-Xcc", "-I" + $0] }, .when(platforms: [.linux]))
]

let spawn: Target = .target(name: "PhaseloopCSpawn", path: "Sources/Platform/CSpawn")
let posix: Target = module("Platform", "Posix", [base, spawn])
let sdlHeaders: Target = .systemLibrary(
  name: "PhaseloopCSDL2", path: "Sources/Platform/CSDL2", pkgConfig: sdlPackage,
  providers: [.brew(["sdl2", "sdl2_image"])])
let sdl: Target = module("Platform", "SDL", [base, posix, sdlHeaders])

let xcb: Target = .systemLibrary(name: "PhaseloopCXCB", path: "Sources/Platform/CXCB")
let x11: Target = module("Platform", "X11", [base, posix, xcb])

let midiHeaders: Target = .systemLibrary(name: "PhaseloopCMIDI", path: "Sources/Platform/CMIDI")
let midi: Target = module("Platform", "MIDI", [base, posix, midiHeaders])
let liblo: Target = .systemLibrary(name: "PhaseloopCLo", path: "Sources/Platform/CLo")
let osc: Target = module("Platform", "OSC", [base, posix, liblo])

let libpulse: Target = .systemLibrary(name: "PhaseloopCPulse", path: "Sources/Platform/CPulse")
let pulse: Target = module("Platform", "Pulse", [base, posix, libpulse])
let sndfile: Target = .systemLibrary(name: "PhaseloopCSndFile", path: "Sources/Platform/CSndFile")
let mpg123: Target = .systemLibrary(name: "PhaseloopCMpg123", path: "Sources/Platform/CMpg123")
let samples: Target = module("Platform", "Samples", [base, posix, sndfile, mpg123])
let tagLib: Target = .target(
  name: "PhaseloopCTags", path: "Sources/Platform/CTags", linkerSettings: [.linkedLibrary("tag")])
let tags: Target = module("Platform", "Tags", [base, posix, tagLib])
let decoders: Target = .target(
  name: "PhaseloopCImages", path: "Sources/Platform/CImages",
  linkerSettings: ["png", "jpeg", "gif", "webpdemux", "lcms2", "exif"].map { .linkedLibrary($0) })
let images: Target = module("Platform", "Images", [base, posix, decoders])

let gumbo: Target = .systemLibrary(name: "PhaseloopCGumbo", path: "Sources/Platform/CGumbo")
let html: Target = module("Platform", "HTML", [gumbo])

// It links nothing: OpenGL is loaded at run time, and its headers come with SDL's.
let glHeaders: Target = .systemLibrary(
  name: "PhaseloopCOpenGL", path: "Sources/Platform/COpenGL", pkgConfig: sdlPackage)
let openGL: Target = module("Platform", "GL", [base, posix, glHeaders])

let pango: Target = .systemLibrary(
  name: "PhaseloopCPango", path: "Sources/Platform/CPango", pkgConfig: pangoPackage)
let text: Target = module("Platform", "Text", [base, posix, pango], settings: pangoHeaders)

// GLib's D-Bus comes with Pango.
let desktop: Target = module("Platform", "Desktop", [base, posix, pango], settings: pangoHeaders)

// MARK: Rendering

let inlined: [SwiftSetting] = [.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))]
/// Keeps a kernel's code inside its own module, where it is compiled for the right processor.
let sealed: [SwiftSetting] = [.unsafeFlags(["-disable-cmo"])]
/// Pixel loops are of no use unoptimised, and index only within buffers of a fixed size.
let hotLoops: [SwiftSetting] = [.unsafeFlags(["-Ounchecked", "-enforce-exclusivity=unchecked"])]

let lanes: Target = .target(name: "PhaseloopCLanes", path: "Sources/Rendering/Shared/CLanes")
let tile: Target = module("Rendering/Shared", "Tile", [base, lanes], settings: inlined)
let painting: Target = module(
  "Rendering/Shared", "Painting", [base, posix, lanes, tile], settings: hotLoops + inlined)

var kernels: [Target] = [
  module("Rendering/Processor", "Kernel", [base, lanes, tile], settings: hotLoops + sealed)
]
// The kernel is compiled a second time for AVX2, and the processor decides at run time.
// A manifest knows only the machine that builds, so one that builds for Arm says so.
#if arch(x86_64)
  if Context.environment["PHASELOOP_FOR_ARM"] == nil {
    let avx2: [SwiftSetting] = [.unsafeFlags(["-Xcc", "-march=x86-64-v3"])]
    kernels.append(
      module("Rendering/Processor", "KernelAVX2", [base, lanes, tile], settings: hotLoops + sealed + avx2))
  }
#endif
let raster: Target = module(
  "Rendering/Processor", "Raster", [base, posix, lanes, tile, painting] + kernels, settings: hotLoops)

let shaders: [Resource] = [
  "common.glsl", "light.glsl", "drift.glsl", "whole.vert", "shape.vert", "shape.frag", "ground.frag",
  "stamp.frag", "collect.frag",
  "shrink.frag", "blur.frag", "halo.frag", "finish.frag", "copy.frag", "carry.frag", "settle.frag",
  "puff.vert", "puff.frag", "solids.frag", "exposure.glsl", "spots.frag", "blocks.frag", "swings.glsl",
  "judge.frag", "across.frag",
  "down.frag", "choose.frag", "expose.frag", "follow.frag",
].map { .embedInCode("Shaders/" + $0) }
let strips: Target = module("Rendering/GPU", "Strips", [base, lanes, tile, painting], settings: hotLoops)
let gpu: Target = .target(
  name: "PhaseloopGPU", dependencies: names([base, posix, openGL, tile, painting, strips]),
  path: "Sources/Rendering/GPU/Drawing", resources: shaders)

// MARK: App

let storage: Target = module("App", "Storage", [base, engine, builtIn, posix, samples, tags, html, images])
let live: Target = module("App", "Live", [base, engine, posix, storage])
let artwork: Target = module(
  "App", "Artwork", [base, engine, posix, images, tags, text, sdl, storage], settings: pangoHeaders)
let sound: Target = module(
  "App", "Sound", [base, engine, posix, sdl, pulse, desktop, storage, live, artwork], settings: pangoHeaders)
let frames: Target = module("App", "Frames", [base, engine, posix, painting, raster])
let export: Target = module(
  "App", "Export", [base, engine, posix, painting, raster, openGL, gpu, frames, images, samples])
let window: Target = module(
  "App", "Window",
  [
    base, engine, posix, sdl, midi, osc, x11, openGL, painting, raster, gpu, storage, live, artwork, sound,
    frames, export,
  ],
  settings: pangoHeaders)
let options: Target = module("App", "Options", [base, engine])

let testable: [Target] = [
  base, engine, builtIn, kit, posix, osc, samples, painting, raster, storage, live, artwork, sound, frames,
  export, window, options, openGL, gpu, midi,
]
let devices: [Target] = [sdl, pulse, images, text, desktop, html, x11, tags]
let cModules: [Target] = [
  spawn, sdlHeaders, midiHeaders, liblo, libpulse, sndfile, mpg123, tagLib, decoders, gumbo, xcb, pango,
  glHeaders, lanes,
]

/// FoundationEssentials names `mktemp` in code that the program never calls, and the linker would warn of it.
let quietLinker: [String] = ["-Xlinker", "--defsym=mktemp=0"]
/// The program then runs where there is no Swift toolchain.
let staticRuntime: LinkerSetting = .unsafeFlags(
  ["-static-stdlib", "-l_FoundationCShims", "-l_FoundationCollections", "-lswiftSynchronization"]
    + quietLinker,
  .when(platforms: [.linux]))

let program: Target = .executableTarget(
  name: "phaseloop", dependencies: names(testable + devices), path: "Sources/App/phaseloop",
  swiftSettings: pangoHeaders, linkerSettings: [staticRuntime])
let tests: Target = .testTarget(
  name: "PhaseloopTests", dependencies: names(testable), swiftSettings: pangoHeaders)

let package: Package = Package(
  name: "phaseloop",
  platforms: [.macOS(.v15), .iOS(.v18)],
  products: [
    .executable(name: "phaseloop", targets: ["phaseloop"]),
    .library(name: "PhaseloopKit", targets: ["PhaseloopKit"]),
  ],
  targets: [testable, kernels, devices, cModules, [embedScenes, tile, strips, program, tests]].flatMap { $0 },
  cxxLanguageStandard: .cxx17
)

// swift-tools-version: 6.0
import PackageDescription

/// Pixel loops are of no use unoptimised, and index only within buffers of a fixed size.
let hotLoops: [SwiftSetting] = [.unsafeFlags(["-Ounchecked", "-enforce-exclusivity=unchecked"])]

/// The kernel is compiled a second time for AVX2, and the processor decides at run time.
#if arch(x86_64)
  let fastKernels: [Target] = [
    .target(
      name: "KernelAVX2", dependencies: ["CLanes", "Drawing", "Tile"],
      swiftSettings: hotLoops + [.unsafeFlags(["-Xcc", "-march=x86-64-v3"])])
  ]
#else
  let fastKernels: [Target] = []
#endif

/// Lets small and generic functions be inlined into other modules, with no `@inlinable` on each.
let inlining: [SwiftSetting] = [.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))]

func module(_ name: String, _ imports: [String] = [], settings: [SwiftSetting] = []) -> Target {
  .target(name: name, dependencies: imports.map { .target(name: $0) }, swiftSettings: settings + inlining)
}

let package: Package = Package(
  name: "phaseloop",
  platforms: [.macOS(.v15)],
  targets: fastKernels + [
    module("Numerics"),
    module("Diagnostics"),
    module("Posix", ["Diagnostics", "Numerics"]),
    module("JSON", ["Diagnostics", "Numerics", "Posix"]),
    module("ECS"),
    module("GameLoop"),
    module("Formula", ["Diagnostics", "Numerics"]),
    module("Drawing", ["Diagnostics", "Numerics"]),
    .target(name: "CLanes"),
    module("Sound", ["Diagnostics", "GameLoop", "Numerics", "Posix"]),
    module(
      "Scene", ["Diagnostics", "Drawing", "ECS", "Formula", "GameLoop", "JSON", "Numerics", "Posix", "Sound"]),
    module("Tile", ["Drawing"]),
    module("Kernel", ["CLanes", "Drawing", "Tile"], settings: hotLoops),
    module(
      "Raster", ["CLanes", "Drawing", "Kernel", "Numerics", "Posix", "Tile"] + fastKernels.map(\.name),
      settings: hotLoops),
  ]
)

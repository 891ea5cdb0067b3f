// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "App",
    dependencies: [],
    targets: [.target(name: "App")]
)

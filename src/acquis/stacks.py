"""What a project is built with, by its manifests."""

import os

_MANIFESTS = {
    "Cargo.toml": "rust",
    "go.mod": "go",
    "pyproject.toml": "python",
    "setup.py": "python",
    "requirements.txt": "python",
    "Pipfile": "python",
    "Gemfile": "ruby",
    "composer.json": "php",
    "mix.exs": "elixir",
    "pom.xml": "java",
    "build.gradle": "java",
    "build.gradle.kts": "kotlin",
    "build.sbt": "scala",
    "Package.swift": "swift",
    "pubspec.yaml": "dart",
    ".sln": "dotnet",
    ".csproj": "dotnet",
    "deno.json": "deno",
    "package.json": "node",  # late, because projects of every stack keep one for their assets
    "CMakeLists.txt": "c++",
    "build.zig": "zig",
    ".cabal": "haskell",
    ".tf": "terraform",
}
STACKS = frozenset(_MANIFESTS.values())


def stacks_in(root: str | os.PathLike[str]) -> list[str]:
    """The stacks that a folder's manifests point to, the likeliest first."""
    try:
        names = set(os.listdir(root))
    except OSError:
        return []
    names |= {os.path.splitext(name)[1] for name in names}
    return [stack for manifest, stack in _MANIFESTS.items() if manifest in names]

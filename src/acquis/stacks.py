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
_NOT_ITS_OWN = ("node_modules", "vendor", "third_party", "docs", "examples")
_DEEPEST, _MOST_FOLDERS = 2, 50
STACKS = frozenset(_MANIFESTS.values())


def stacks_in(root: str | os.PathLike[str]) -> list[str]:
    """The stacks that a folder's manifests point to, the likeliest first."""
    try:
        names = set(os.listdir(root))
    except OSError:
        return []
    names |= {os.path.splitext(name)[1] for name in names}
    return [stack for manifest, stack in _MANIFESTS.items() if manifest in names]


def stacks_around(root: str, folder: str = "") -> set[str]:
    """Those from a checkout's root down to a folder in it, or else of the nearest folders below."""
    inside = folder.startswith(os.path.join(root, ""))
    steps = os.path.relpath(folder, root).split(os.sep) if inside else []
    folders = [os.path.join(root, *steps[:depth]) for depth in range(len(steps) + 1)]
    found = {stack for it in folders for stack in stacks_in(it)}
    for _ in range(_DEEPEST):
        if not found:
            folders = [below for it in reversed(folders) for below in _below(it)][:_MOST_FOLDERS]
            found = {stack for it in folders for stack in stacks_in(it)}
    return found


def _below(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            own = (it for it in entries if it.name[0] != "." and it.name not in _NOT_ITS_OWN)
            return sorted(it.path for it in own if it.is_dir(follow_symlinks=False))
    except OSError:
        return []

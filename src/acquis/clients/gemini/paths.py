"""The file that Gemini CLI takes a path to mean. A hook is told only what the model wrote."""

import os
from collections.abc import Iterator

# It searches 50 folders, but does not count those that git ignores.
_MAX_FOLDERS = 3_000
_NOT_SEARCHED = (".git", "node_modules", ".venv")


def meant(path: str, cwd: str) -> str:
    """It drops an `@` that is not part of a name, and decodes `%20` and the like."""
    path = path.replace("\0", "")
    if path.startswith("@") and (rest := path[1:].lstrip("/\\")):
        top = path.replace("\\", "/").partition("/")[0]
        if not os.path.exists(os.path.join(cwd, path if top == "@" else top)):
            path = rest
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return os.path.join(".", path) if path.startswith(("~", "$")) else path  # it expands neither


def completed(path: str, cwd: str) -> tuple[str, ...]:
    """Where there is no such file, `replace` edits one whose path ends so. Any may be that one."""
    if os.path.isabs(path) or os.path.exists(os.path.join(cwd, path)):
        return (path,)
    name, ending = os.path.basename(path), path.replace("\\", "/")
    files = (os.path.join(folder, name) for folder in _folders(cwd))
    found = [it for it in files if it.replace("\\", "/").endswith(ending) and os.path.isfile(it)]
    return tuple(found) or (path,)


def _folders(top: str) -> Iterator[str]:
    """The nearest first."""
    folders = [top]
    for folder in folders:
        yield folder
        if len(folders) < _MAX_FOLDERS:
            inside = next(os.walk(folder), ("", (), ()))[1]
            paths = (os.path.join(folder, name) for name in inside if name not in _NOT_SEARCHED)
            folders += (path for path in paths if not os.path.islink(path))

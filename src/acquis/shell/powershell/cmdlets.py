"""PowerShell's own commands, and the POSIX commands that do the same to files and to output."""

import re

from acquis.shell.wrappers import Words

_NAME = re.compile(
    r"(?:add|clear|compare|convert\w*|copy|expand|export|foreach|format|get|group|import|invoke|join"
    r"|measure|move|new|out|pop|push|remove|rename|resolve|select|set|sort|split|start|stop|tee|test"
    r"|wait|where|write)-[a-z]+"
)
# `ls`, `cat`, `rm` and their like are programs on Linux and macOS, so they are taken for programs.
_TWINS = {
    "cat": "get-content gc type",
    "cd": "set-location sl cd chdir",
    "cp": "copy-item cpi copy",
    "echo": "write-output write-host echo",
    "grep": "select-string sls",
    "mv": "move-item mi move rename-item ren",
    "popd": "pop-location popd",
    "pushd": "push-location pushd",
    "rm": "remove-item ri del erase rd",
    "tail": "select-object select",
    "tee": "set-content add-content clear-content out-file tee-object new-item ni",
    "": "gci dir pwd where foreach measure % ? if elseif else for while do switch try catch finally",
}
_TWIN_OF = {name: twin for twin, names in _TWINS.items() for name in names.split()}
_SWITCHES = "-append -force -noclobber -nonewline -passthru -raw -recurse -simplematch -verbose"


def is_cmdlet(name: str) -> bool:
    return name.lower() in _TWIN_OF or bool(_NAME.fullmatch(name.lower()))


def twin(words: Words) -> Words:
    """Empty if there is none."""
    name = _TWIN_OF.get(words[0].lower(), "")
    options, operands = _arguments(words)
    if name == "tail":
        if "-first" in options:
            return ("head", "-n", options["-first"])
        return ("tail", "-n", options["-last"]) if "-last" in options else ()
    if name == "grep":
        return ("grep", "-i", options.get("-pattern") or "".join(operands[:1]))
    if not name or "-whatif" in options:
        return ()
    path = options.get("-path") or options.get("-literalpath") or options.get("-filepath")
    first, *rest = [path, *operands] if path else operands or [""]
    paths = [one.strip() for one in first.split(",") if one]
    if name in ("cp", "mv"):
        paths.append(options.get("-destination") or options.get("-newname") or "".join(rest[:1]))
    return (name, *paths)


def _arguments(words: Words) -> tuple[dict[str, str], list[str]]:
    options, operands = {}, []
    rest = iter(words[1:])
    for word in rest:
        name, colon, value = word.partition(":")
        if not word.startswith("-"):
            operands.append(word)
        elif colon or name.lower() in _SWITCHES.split():
            options[name.lower()] = value
        else:
            options[name.lower()] = next(rest, "")
    return options, operands

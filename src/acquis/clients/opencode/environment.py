"""What OpenCode takes from its variables. It follows those of XDG on every system."""

import os
from collections.abc import Mapping


def settings_folders(environ: Mapping[str, str]) -> list[str]:
    """A person's. It loads the usual one even when they have named another, which comes first."""
    usual = _under(environ.get("XDG_CONFIG_HOME") or "~/.config")
    named = environ.get("OPENCODE_CONFIG_DIR")
    return [os.path.abspath(named), usual] if named else [usual]


def data_folder(environ: Mapping[str, str]) -> str:
    return _under(environ.get("XDG_DATA_HOME") or "~/.local/share")


def is_set(environ: Mapping[str, str], switch: str) -> bool:
    return environ.get(switch, "").lower() not in ("", "0", "false", "no", "off")


def _under(base: str) -> str:
    return os.path.abspath(os.path.join(os.path.expanduser(base), "opencode"))

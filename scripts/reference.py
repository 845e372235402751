"""Prints docs/commands.md from the commands' own help. `make docs` runs this."""

import click

from acquis.cli.main import SECTIONS, acquis

INTRODUCTION = """\
# Commands

<!-- Generated from the commands' help by `make docs`. -->

Every command takes `--brain DIR` and `--json` after its name.

- **The brain** is `--brain`, else `ACQUIS_BRAIN`, else the one that the surrounding agent session
  is wired to, else the nearest folder upward that holds `agent-memory/`, else the default brain:
  `~/.local/share/acquis` (under `XDG_DATA_HOME` or `LOCALAPPDATA` when one is set).
- **With `--json`**, standard output is one JSON object, with the fields of the
  [library's result](api.md#results). A failure is `{"error": "…"}`.
- **Exit codes** are 0 for success, 1 for a refusal or a failure, and 2 for bad input. Only `check`
  and `doctor` exit 1 for what they find; the others warn about a skipped file and go on.
"""


def reference() -> str:
    parent = click.Context(
        acquis, info_name="acquis", terminal_width=100, **acquis.context_settings
    )
    parts = [INTRODUCTION]
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        for name in names:
            command = acquis.get_command(parent, name)
            shown = command.get_help(click.Context(command, parent, info_name=name))
            parts.append(f"### {name}\n\n```text\n{shown}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")

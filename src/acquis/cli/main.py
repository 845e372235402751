"""The table of commands. A command's module is loaded only when it is run or listed."""

import io
import json
import sys
from importlib import import_module

import click

from acquis import __version__
from acquis.cli import screen
from acquis.errors import AcquisError, InvalidInput, did_you_mean

# By section of the help: each command, and the module of this package that defines it.
SECTIONS = {
    "Start": {
        "init": "start",
        "demo": "start",
        "install": "install",
        "uninstall": "install",
        "doctor": "clients",
    },
    "Learn and remember": {
        "learn": "learn",
        "remember": "remember",
        "close": "close",
        "recall": "recall",
        "context": "recall",
    },
    "Look": {
        "status": "look",
        "why": "look",
        "stats": "stats",
        "try": "trying",
        "audit": "upkeep",
        "ui": "ui",
    },
    "Decide": dict.fromkeys(
        ("review", "approve", "withdraw", "edit", "merge", "unmerge"), "decide"
    ),
    "Keep in order": {
        "project": "project",
        **dict.fromkeys(("promote", "check", "archive", "restore"), "upkeep"),
        **dict.fromkeys(("index", "sql"), "index"),
    },
    "Exchange": {"sync": "sync", "import": "exchange", "export": "exchange"},
    "Run by agent clients": {"hook": "clients", "mcp": "clients"},
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _MODULES:
            ctx.fail(f"there is no command {cmd_name!r}.{did_you_mean(cmd_name, _MODULES)}")
        defined = vars(import_module(f"acquis.cli.{_MODULES[cmd_name]}")).values()
        return next(c for c in defined if isinstance(c, click.Command) and c.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            rows = [(f"{n:9}", self.get_command(ctx, n).get_short_help_str(100)) for n in names]
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="New here? `acquis demo` shows the whole idea in a few seconds.",
)
@click.version_option(__version__, message="acquis %(version)s")
def acquis() -> None:
    """A memory that AI coding agents have to earn."""


def run(arguments: list[str]) -> int:
    """Run a command. Exit 0 is success, 1 a refusal or a failure, 2 bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console need not be UTF-8
    try:
        return acquis.main(arguments or ["--help"], "acquis", standalone_mode=False) or 0
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        message, code = error.format_message() + hint, error.exit_code
    except click.Abort:
        message, code = "interrupted.", 1
    except AcquisError as error:
        message, code = str(error), 2 if isinstance(error, InvalidInput) else 1
    except OSError as error:
        # Asking for the current folder is what fails so, with no name.
        unnamed = "the current folder" if isinstance(error, FileNotFoundError) else "the system"
        message, code = f"{error.filename or unnamed}: {error.strerror or error}.", 1
    screen.complain("error", message)
    if "--json" in arguments:
        click.echo(json.dumps({"error": message}))
    return code

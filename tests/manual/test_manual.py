"""The manual is true: its examples run, its links lead somewhere, and its tables are complete."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

import acquis
from acquis.cli.main import acquis as commands
from acquis.formats.settings import READERS, SettingsFile
from acquis.settings import Settings

PROJECT = Path(__file__).parents[2]
DOCS = PROJECT / "docs"
PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(DOCS.glob("*.md"))]


def examples(page, *languages):
    tokens = MarkdownIt().parse(page.read_text())
    return [token for token in tokens if token.type == "fence" and token.info in languages]


def transcript(text):
    """Each command of a console example, with the lines shown as its output."""
    for step in re.split(r"(?m)^\$ ", text)[1:]:
        command = re.match(r"(?s)[^\n]*<<'EOF'\n.*?\nEOF\n|(?:[^\n]*\\\n)*[^\n]*\n", step)[0]
        yield command, step[len(command) :].splitlines()


def is_printed(shown, printed):
    """Whether the lines were printed whole and in order. A "…" stands for any text.

    Other lines may come between them, and a long one may have been wrapped.
    """
    for line in filter(str.strip, shown):
        pieces = (r"\s+".join(map(re.escape, piece.split())) for piece in line.split("…"))
        whole = re.search(rf"(?ms)^ *{'.*?'.join(pieces)} *$", printed)
        if not whole:
            return False
        printed = printed[whole.end() :]
    return True


@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p, "console", "python")], ids=lambda p: p.name
)
def test_the_examples_run_and_print_what_is_shown(page, root, monkeypatch, capsys):
    monkeypatch.setenv("ACQUIS_BRAIN", str(root))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    os.mkdir("shop")
    monkeypatch.chdir("shop")
    names = {}
    for example in examples(page, "console", "python"):
        if example.info == "python":
            exec(compile(example.content, page.name, "exec"), names)
            shown = re.findall(r"(?m)^ *# > (.*)", example.content)
            assert capsys.readouterr().out.splitlines() == shown
            continue
        for command, shown in transcript(example.content):
            strict = ["bash", "-e", "-o", "pipefail", "-c", command]
            done = subprocess.run(strict, capture_output=True, text=True, input="")
            assert done.returncode == 0, command + done.stderr
            assert is_printed(shown, done.stdout), command + done.stdout


def test_the_examples_that_are_not_run_use_real_commands_and_options():
    lines = [
        line
        for page in PAGES
        for example in examples(page, "sh")
        for line in example.content.splitlines()
        if line.startswith("acquis ")
    ]
    assert lines
    parent = click.Context(commands, **commands.context_settings)
    for line in lines:
        _, name, *arguments = shlex.split(line, comments=True)
        commands.get_command(parent, name).make_context(name, arguments, parent)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    inlines = (
        child
        for token in MarkdownIt().enable("table").parse(page.read_text())
        for child in token.children or ()
    )
    targets = {child.attrs.get("href") or child.attrs.get("src") or "" for child in inlines}
    for target in sorted(target for target in targets if target and "://" not in target):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles
            ], target


def test_the_readme_lists_every_page():
    readme = (PROJECT / "README.md").read_text()
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_command_reference_is_current():
    script = [sys.executable, PROJECT / "scripts/reference.py"]  # click caches a command's help
    reference = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert (DOCS / "commands.md").read_text() == reference, "run `make docs`"


def test_the_api_page_names_everything_public():
    page = (DOCS / "api.md").read_text()
    methods = [name for name in vars(acquis.Brain) if not name.startswith("_")]
    assert [
        name for name in (*acquis.__all__, *methods) if not re.search(rf"`(Brain\.)?{name}\b", page)
    ] == []


def test_the_settings_page_and_the_template_give_the_true_defaults():
    template = (PROJECT / "src/acquis/templates/acquis.toml").read_text().partition("# Tables")[0]
    in_template = re.findall(r"(?m)^# (\w+ = .*)", template)
    in_page = [
        " = ".join(row)
        for row in re.findall(r"(?m)^\| `(\w+)` \| `(.+?)` \|", (DOCS / "settings.md").read_text())
    ]
    for lines in (in_template, in_page):
        text = "\n".join(lines)
        assert tomllib.loads(text).keys() == READERS.keys()
        assert SettingsFile(text.encode(), "acquis.toml").over(Settings()) == Settings()

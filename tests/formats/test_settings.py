"""`acquis.toml` as people type it."""

import pytest

from acquis import BrokenFile
from acquis.formats.settings import SettingsFile
from acquis.formats.settings_edit import with_names, with_privacy
from acquis.settings import Settings

CLEAN = """\
author = "Équipe"
language = "fr"
stale_sessions = 30
checked_only = true

[stacks.node]
threshold = 5

[projects.mon-projet]
private = true
"""
MEANT = Settings(
    author="Équipe",
    language="fr",
    stale_sessions=30,
    checked_only=True,
    stack_thresholds={"node": 5},
    private_projects=frozenset({"mon-projet"}),
)


def read(text, encoding="utf-8"):
    return SettingsFile(text.encode(encoding), "acquis.toml").over(Settings())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding(encoding):
    assert read(CLEAN.replace("\n", "\r\n").rstrip(), encoding) == MEANT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" = ", "\xa0=\xa0"),
        ("30", '"30"'),
        ("30", "30.0"),
        ("true", '"Oui"'),
        ('"fr"', '"FR"'),
        ("stale_sessions", "Stale-Sessions"),
        ("stale_sessions", "staleSessions"),
        ("projects.mon-projet", 'Projects."Mon Projet"'),
    ],
)
def test_any_spelling(old, new):
    assert read(CLEAN.replace(old, new)) == MEANT


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[projects.", "[project.", ":9: 'project' is not a setting. Did you mean 'projects'?"),
        ("private", "privat", ":10: 'privat' is not a setting of [projects.mon-projet]."),
        ("stale_sessions", "stale_session", ":3: 'stale_session' is not a setting."),
        ("threshold = 5", "threshold = 0", ":7: threshold is 0. Write 1 or more."),
        ("language", "Author", ":1: 'Author' is set twice."),
        ('"fr"', "fr", ":2: not valid TOML"),
    ],
)
def test_a_slip_is_refused_with_its_line(old, new, said):
    with pytest.raises(BrokenFile) as refusal:
        read(CLEAN.replace(old, new))
    assert f"acquis.toml{said}" in str(refusal.value)


def test_a_later_releases_setting_is_only_a_warning(brain, root):
    (root / "acquis.toml").write_text("\ncolour = true\n")
    assert [(p.line, p.severity) for p in brain.check()] == [(2, "warning")]


def test_a_project_that_either_file_switches_off_is_off():
    shared = read('switched_off = ["Mon Projet"]\nonly_projects = ["mon-projet", "blog"]')
    both = SettingsFile(b'switched_off = "shop"', "acquis.local.toml").over(shared)
    names = ("mon-projet", "shop", "blog")
    assert [both.is_off(name) for name in names] == [True, True, False]
    assert [both.records(name) for name in names] == [False, False, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "tables",
    [
        "projects = {a = {private = true}}",
        "projects.a.private = true\nthreshold = 4",
        "[projects]\na = {private = true}",
        '[Projects.a]\nprivate = true\n[stacks.go]\n[Projects."Next.JS"]\nPrivate = "non"',
    ],
)
def test_an_edit_keeps_the_rest_in_any_layout(tables, encoding):
    start = "# Réglages\r\nbudget = 3  # peu\r\n"
    data = (start + tables.replace("\n", "\r\n")).encode(encoding)
    before = read(data.decode(encoding))
    data = with_privacy(data, "acquis.toml", "next.js", private=True, remark="why")
    text = with_names(data, "acquis.toml", "switched_off", add={"b"}).decode(encoding)
    assert text.startswith(start)
    assert read(text) == before._replace(private_projects={"a", "next.js"}, switched_off={"b"})

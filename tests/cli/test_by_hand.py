"""A brain kept by hand, in French, opens as it is."""

import shutil

import pytest
from support import BY_HAND, acquis, git, snapshot


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = shutil.copytree(BY_HAND, tmp_path / "brain")
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "By hand")
    monkeypatch.chdir(root / "toolkit")  # the brain is found upward
    return root


def changed_lines(root, path):
    lines = git(root, "diff", "-U0", "--", path).splitlines()[4:]
    return [" ".join(line.split()) for line in lines if not line.startswith("@@")]


def test_the_reading_commands_change_no_byte(root):
    before = snapshot(root)
    reader = ("--agent", "debug", "--project", "boutique")
    for command in (
        ["status"],
        ["why", "sonde-de-sante"],
        ["context", *reader],
        ["audit"],
        ["review"],
        ["index", "--rebuild"],
        ["promote", "--dry-run"],
    ):
        assert acquis(*command).stdout
        assert isinstance(acquis(*command, "--json").json, dict)
    assert acquis("check", "--json").json == {"problems": []}
    assert (
        acquis("recall", "double débit", *reader, "--json").json["results"][0]["pattern_id"]
        == "journal-avant-reprise"
    )
    candidates = acquis("sql", "SELECT projet, pattern_id FROM v_graduation_candidates", "--json")
    assert candidates.json["rows"] == [{"projet": "boutique", "pattern_id": "jeton-par-locataire"}]
    assert snapshot(root) == before
    assert git(root, "status", "--porcelain") == ""


def test_promote_then_one_validation_reach_the_spec_and_touch_nothing_else(root):
    (event,) = acquis("promote", "--json").json["events"]
    assert (event["kind"], event["project"], event["pattern_id"]) == (
        "graduated",
        "boutique",
        "jeton-par-locataire",
    )
    assert changed_lines(root, "agent-memory") == [
        "- graduated: false # personne n'a encore fait la promotion",
        "+ graduated: true # personne n'a encore fait la promotion",
        "-graduated_patterns: 0",
        "+graduated_patterns: 1",
    ]

    closed = acquis(
        *("close", "--agent", "debug", "--project", "facturation", "--json"),
        *("--pattern-id", "jeton-par-locataire", "--outcome", "validated"),
    )
    assert [event["kind"] for event in closed.json["events"]] == [
        "recorded",
        "graduated",
        "enriched",
    ]
    added = changed_lines(root, "agents/debug.md")
    assert all(line.startswith("+") for line in added)
    assert "dans le jeton, jamais dans l'URL" in added[-2]
    assert changed_lines(root, "agent-memory/vps") == changed_lines(root, "toolkit") == []


def test_a_new_entry_follows_the_trails_language(root):
    acquis(
        *("close", "--agent", "debug", "--project", "boutique"),
        *("--pattern-id", "cache-sans-expiration", "--outcome", "rejected"),
    )
    added = changed_lines(root, "agent-memory/debug/boutique/observations.md")
    assert "+**Résultat :** ❌ Rejeté" in added
    assert all(line.startswith("+") for line in added)

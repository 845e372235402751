"""Within the limits there is room, and past them a refusal, all in 512 MiB.

Each case is a process with a cap on its memory and on its processor time. The second is far above
what any needs, and is only there so that a quadratic scan fails instead of hanging.
"""

import json
import resource

import pytest
from support import acquis, counters, report, vote

from acquis import AcquisError, InvalidInput, layout
from acquis.formats.report import MAX_LINE, MAX_OBSERVATIONS, MAX_TEXT
from acquis.formats.saved import MAX_LINES
from acquis.formats.yamldoc import MAX_VALUES
from acquis.layout import MAX_FILE_BYTES, MAX_LOG_BYTES, MAX_PAGE_BYTES, MIB

KPI, TRAIL = "agent-memory/debug/shop/kpi.yml", "agent-memory/debug/shop/observations.md"
ENTRY = "toolkit/node/note.md"
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
MERGES = "a0: &a0 {}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)
)
LONG = 100_000

YAML_PAST_THE_LIMITS = {
    "aliases": lambda: LAUGHS,
    "merge keys": lambda: MERGES,
    "an alias inside itself": lambda: "a: &a [*a]",
    "brackets": lambda: "a: " + "[" * 200_000,
    "dashes": lambda: "a:\x85" + "- " * 200_000,
    "width": lambda: "a: [" + "x," * 4_000_000 + "]",
}
REPORTS_PAST_THE_LIMITS = YAML_PAST_THE_LIMITS | {
    "size": lambda: json.dumps(report(lesson="x" * 10_000_000)),
    "size of many": lambda: (json.dumps(report(lesson="x" * 4000)) + "\n") * 10_000,
    "number of reports": lambda: '{"a":1}' * 200_000,
    "JSON width": lambda: '{"a":[' + "{}," * 10_000_000 + "0]}",
    "JSON depth": lambda: '{"a":' * 200_000,
    "fields": lambda: json.dumps(dict.fromkeys(map(str, range(200_000)))),
}
FILES_PAST_THE_LIMITS = {name: (KPI, make) for name, make in YAML_PAST_THE_LIMITS.items()} | {
    "kpi.yml": (KPI, lambda: "#" * (MAX_FILE_BYTES + 1)),
    "a trail": (TRAIL, lambda: "x" * (MAX_LOG_BYTES + 1)),
    "lines": (TRAIL, lambda: "\r\n" * (MAX_LINES + 1)),
    "an entry": (ENTRY, lambda: "x" * (MAX_PAGE_BYTES + 1)),
    "frontmatter": (ENTRY, lambda: f"---\n{LAUGHS}---\n"),
    "settings": ("acquis.toml", lambda: "a = 1\n" * 10_000),
    "a dotted key": ("acquis.toml", lambda: '"a,=".' * 8_000 + "a = 1"),
    "arrays": ("acquis.toml", lambda: "a = " + "[" * 40_000),
}
# Runs of one thing, over which a careless regular expression takes quadratic time.
RUNS = (
    " ",
    "\n",
    "\t",
    "a",
    "1",
    "\\",
    "-",
    "*",
    "`",
    "<!-- ",
    "```\n",
    "\u0301\u0316",
    "a.",
    "\r\n\n",
)


def capped(*arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (512 * MIB, 512 * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    return acquis(*arguments, "--json", preexec_fn=cap, **options)


def put(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_bytes(text.encode())


@pytest.mark.parametrize("case", REPORTS_PAST_THE_LIMITS)
def test_a_report_past_a_limit_is_refused(root, case):
    done = capped("close", "--brain", root, input=REPORTS_PAST_THE_LIMITS[case](), expect=2)
    assert "over the limit of" in done.json["error"] or "too deeply" in done.json["error"]


@pytest.mark.parametrize("case", FILES_PAST_THE_LIMITS)
def test_a_file_past_a_limit_is_reported(root, case):
    name, make = FILES_PAST_THE_LIMITS[case]
    put(root, name, make())
    (problem,) = capped("check", "--brain", root, expect=1).json["problems"]
    assert problem["path"] == name
    assert "over the limit of" in problem["message"] or "too deeply" in problem["message"]


@pytest.mark.parametrize(
    "sent",
    [
        report(lesson="x" * (MAX_TEXT + 1)),
        report(title="x" * (MAX_LINE + 1)),
        {"observations": report()["observations"] * (MAX_OBSERVATIONS + 1)},
        {"observations": report(lesson="x " * (MAX_TEXT // 2))["observations"] * 501},
    ],
)
def test_the_library_has_the_same_limits(brain, sent):
    with pytest.raises(InvalidInput, match="over the limit of"):
        brain.close(sent)


def test_a_thousand_long_lessons_fit_in_one_report(root):
    lesson = ("Try it again, after a delay. " * 150)[:4000]
    many = [report(pattern_id=f"p{n}", lesson=lesson)["observations"][0] for n in range(1000)]
    sent = json.dumps(report() | {"observations": many})
    assert len(capped("close", "--brain", root, input=sent).json["events"]) == 1000


def test_the_longest_trail_still_takes_a_vote(brain, root):
    vote(brain, "v", note="📝 " + "word " * 100)  # one emoji makes every character four bytes
    entry = (root / TRAIL).read_text()
    copies = MAX_LOG_BYTES // (len(entry.encode()) + 6) - 2
    put(
        root, TRAIL, "".join(entry.replace('"session":"', f'"session":"{n}') for n in range(copies))
    )
    capped("close", "--brain", root, input=json.dumps(report()))
    assert counters(root)["validations"] == copies + 1


@pytest.mark.parametrize(
    "padding",
    [
        lambda: f"# 📝{'x' * (MAX_FILE_BYTES - 9000)}\n",
        lambda: f"x: [{'x,' * (MAX_VALUES - 200)}]\n",
    ],
)
def test_the_largest_kpi_yml_still_takes_a_graduation(brain, root, padding):
    vote(brain, "vv")
    put(root, KPI, (root / KPI).read_text() + padding())
    events = capped("close", "--brain", root, input=json.dumps(report())).json["events"]
    assert [event["kind"] for event in events] == ["recorded", "graduated"]


def test_a_write_never_takes_a_file_past_its_limit(brain, root, monkeypatch):
    vote(brain, "vv")
    monkeypatch.setattr(layout, "MAX_LOG_BYTES", (root / TRAIL).stat().st_size + 10)
    with pytest.raises(AcquisError, match="Move it away, which changes no counter"):
        brain.close(report())
    (root / TRAIL).rename(root / TRAIL.replace(".md", "-2026.md"))
    brain.promote()
    assert counters(root)["validations"] == 3


def test_no_run_of_characters_makes_a_parser_quadratic(root):
    for number, unit in enumerate(RUNS):
        run = unit * (LONG // len(unit))
        starts = ("", "## 2026-03-02", "**Context:** <", "<!-- acquis:vote", "# ", "- `")
        for position, start in enumerate(starts):
            put(root, f"agent-memory/a/{number}-{position}/observations.md", f"{start}{run}x")
        for position, key in enumerate(("pattern_id", "kpi_score", "last_validated", "#")):
            put(root, f"agent-memory/a/{number}-{position}/kpi.yml", f"patterns:\n- {key}: 1{run}x")
        put(root, f"toolkit/a/{number}.md", f"---\n{run}\n---\n# x{run}x")
        put(root, f"agents/{number}.md", f"{run}x")
        put(root, f"agent-memory/_sessions/{number}.jsonl", f"{run}x")
    assert capped("check", "--brain", root, expect=1).json["problems"]
    assert capped("index", "--brain", root).json["toolkit"] > 0
    assert capped("close", "--brain", root, input=" " * LONG + "x", expect=2).json["error"]

"""Generated lines are run by bash, with programs that only log their arguments and exit as told."""

import random
import shutil
import subprocess

import pytest

from acquis.shell import commands

BASH = shutil.which("bash")
STUB = """#!/bin/sh
record=
for word; do record="$record$word\037"; done
printf '%s\036' "$record" >> "$LOG"
exit "$2"
"""
ARGUMENTS = [
    *("plain", "'a b'", '"c; d"', "e\\ f", "''", "g#h", '"it\'s"', "'\"'", "\\|", "é", "done"),
    *('"\\$x \\n \\\\"', "$'i\\tj\\''", "k'l'\"m\"", "'n\no'", "p\\\nq", "'$(r)'", "2>&1", "A=1"),
]
SHAPES = [
    *["{} && {}"] * 5,
    *("{} || {}", "{} | {}", "{}; {}", "{} # note )\n{}", "{} &&\n{}", "( {} )", "{{ {}; }}"),
    *("( ! {} )", "if {}; then {}; else {}; fi", "for x in 1 2; do {}; done", "x=$( {} )"),
    *("case x in y) {};; x|z) {};; esac", "( set -o pipefail; {} | {} )", "( set -e; {}; {} )"),
    *(': "$( {} )"', "{{ : <<'E' && {}; }}\nstub no 0 '\nE\n{}"),
]


class Lines:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.count = 0

    def simple(self):
        self.count += 1
        prefix = self.chance.choice(["", "", "A='b c' ", "2>/dev/null "])
        arguments = " ".join(self.chance.choices(ARGUMENTS, k=self.chance.randrange(3)))
        return f"{prefix}stub {self.count} {self.chance.choice('0001')} {arguments}"

    def line(self, depth):
        if depth == 0 or self.chance.random() < 0.15:
            return self.simple()
        if self.chance.random() < 0.1:
            return "bash -c '" + self.line(depth - 1).replace("'", "'\\''") + "'"
        shape = self.chance.choice(SHAPES)
        if "<<" in shape:
            return (
                "{ " + shape.format(self.simple().replace("\n", ""), self.line(depth - 1)) + "; }"
            )
        return shape.format(*(self.line(depth - 1) for _ in range(3)))


@pytest.mark.skipif(not BASH, reason="needs bash")
@pytest.mark.parametrize("seed", range(3))
def test_bash_runs_the_same_words_and_its_status_means_what_was_said(tmp_path, seed):
    (tmp_path / "stub").write_text(STUB)
    (tmp_path / "stub").chmod(0o755)
    (tmp_path / "bash").symlink_to(BASH)
    log, lines, statuses = tmp_path / "log", Lines(seed), set()
    environment = {"PATH": str(tmp_path), "LOG": str(log)}
    for _ in range(60):
        line = lines.line(depth=3)
        log.write_text("")
        done = subprocess.run(
            [BASH, "-c", line], env=environment, cwd=tmp_path, input=b"", capture_output=True
        )
        records = log.read_text(encoding="utf-8").split("\x1e")[:-1]
        ran = {("stub", *record.split("\x1f")[:-1]) for record in records}
        found = commands(line)
        read = {one.words: one.status for one in found if one.words[:1] == ("stub",)}
        deciding = {words for words, status in read.items() if status == "decides"}

        assert not done.stderr, line
        assert ran <= read.keys(), line
        if done.returncode == 0:
            assert all(words in ran and words[2] == "0" for words in deciding), line
        elif all(one.status != "affects" for one in found):
            assert any(words in ran and words[2] == "1" for words in deciding), line
        statuses.update(read.values())
    assert statuses == {"decides", "affects", "hidden"}

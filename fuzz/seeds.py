"""Where each target starts from: the files of a real brain, as several editors would save them."""

import json
import tempfile
from pathlib import Path

import yaml

from acquis import Brain

BY_HAND = Path(__file__).parent.parent / "tests" / "fixtures" / "brain-by-hand"
FILES = {
    "kpi": ("kpi.yml*",),
    "trail": ("observations.md*",),
    "entry": ("toolkit/*/*.md", "agents/*.md", "validated.md"),
    "report": (),
    "records": ("acquis.toml", "*.jsonl", "_decisions/*.yml"),
}
OBSERVATION = {"pattern_id": "jitter", "outcome": "validated", "title": "Réessayer", "note": "a\nb"}
REPORT = {"agent": "debug", "at": "2026-03-02T10:00:00Z", "observations": [OBSERVATION]}
TYPED = {
    "kpi": (
        "{agent: a, patterns: [{pattern_id: x, validations: '3', kpi_score: 0,67}]}",
        "base: &b {graduated: non}\npatterns:\n-\tpattern_id: x\n\t<<: *b\n\trecent:\n\t- rejected\n",
        "patterns:\n- pattern_id: !!str 1.10\n  lesson: |\n    a\n\nupdated_at: 25/03/2026",
    ),
    "trail": ("## 2 mars 2026 - s\n- ```\n  **Result:** x\n  ```\n",),
    "entry": ("~~~\n<!-- acquis:begin -->\n~~~\n# Title\n## Lesson\n> quoted\n",),
    "report": (json.dumps(REPORT), f"{json.dumps(REPORT)}\n" * 2, yaml.safe_dump(REPORT)),
    "records": (
        json.dumps(REPORT | {"session": "s", "project": "shop", "stack": ""}),
        'threshold = "4"\nonly_projects = ["a"]\n[projects.b]\nprivate = "oui"\n',
        "- {project: shop, remote: example.com/a/shop}\n- project: b\n  first_commit: abc\n",
    ),
}


def seeds(target):
    with tempfile.TemporaryDirectory() as root:
        brain = Brain.init(root)
        brain.close([REPORT | {"project": project, "stack": "web"} for project in "aaabbb"])
        brain.close(REPORT | {"project": "c", "stack": "web"})
        texts = _read(Path(root), target)
        brain.withdraw("jitter")
        texts += _read(Path(root), target) + _read(BY_HAND, target) + list(TYPED[target])
    return [
        saved
        for text in dict.fromkeys(texts)
        for saved in (
            text.encode(),
            text.replace("\n", "\r\n").encode("cp1252", "replace"),
            text.encode("utf-16"),
        )
    ]


def _read(root, target):
    return [path.read_text("utf-8") for name in FILES[target] for path in sorted(root.rglob(name))]

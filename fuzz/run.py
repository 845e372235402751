"""Fuzz one target: `python fuzz/run.py TARGET FOLDER [-max_total_time=600]`.

It needs atheris beside Acquis. FOLDER keeps the corpus and any input that fails.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["acquis"]):
    from targets import TARGETS

from seeds import seeds


def main(target, folder, *options):
    corpus = Path(folder) / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    defaults = ("-max_total_time=600", "-max_len=4096", "-timeout=60", "-rss_limit_mb=512")
    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *defaults, *options]
    atheris.Setup(arguments, TARGETS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

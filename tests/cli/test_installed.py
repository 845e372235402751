"""Acquis works away from its checkout, with nothing but what it declares."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import git

PROJECT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
# The user's own, for the package index's settings and the download cache. Acquis never gets it.
ENVIRONMENT = dict(os.environ)


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], check=True, env=ENVIRONMENT)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(source, tmp_path, scratch_home):
    copy = tmp_path / "project"
    shutil.copytree(PROJECT / "src", copy / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, copy)
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path / "dist", copy)
        (package,) = (tmp_path / "dist").glob("*.whl")
    else:
        for command in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            git(copy, *command)
        package = f"git+{copy.as_uri()}"
    python = tmp_path / "env/bin/python"
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", python, "--constraint", PROJECT / "requirements.lock", package)
    shutil.rmtree(copy)

    def run(*arguments):
        command = [python.with_name("acquis"), *arguments]
        clean = {"HOME": str(scratch_home), "PATH": os.defpath}
        return subprocess.run(command, env=clean, check=True, capture_output=True, text=True).stdout

    assert "to spec" in run("demo", tmp_path / "demo")
    assert "retry-with-jitter" in run("recall", "429", "--brain", tmp_path / "demo")
    assert "doctor" in run("--help")  # which loads every command's module

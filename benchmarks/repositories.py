"""Other people's files, read at a known commit from clones that are not part of the project."""

import io
import subprocess
import tarfile

from benchmarks.data import Data, Missing


def files(data: Data, repository: str, commit: str, path: str) -> dict[str, str]:
    """The text of a file, or of each file in a folder, by its path."""
    clone = data.repositories / repository.partition("/")[2]
    done = subprocess.run(["git", "-C", clone, "archive", commit, path], capture_output=True)
    if done.returncode:
        raise Missing(f"{clone} is not a clone of github.com/{repository} with commit {commit}")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        return {it.name: archive.extractfile(it).read().decode() for it in archive if it.isfile()}

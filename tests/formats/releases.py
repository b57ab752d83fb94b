"""Earlier releases, installed from this repository's history."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "9907902"


def install(commit, folder):
    """The command that runs that release. It shares our dependencies, and none of our code."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"This checkout's history does not reach release {commit}.")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return launcher(folder)


def launcher(folder):
    paths = [os.fspath(folder / part) for part in ("", "protocol", "cli")]
    start = f"import sys; sys.path[:0] = {paths!r}; from hand_cli.main import main; main()"
    return [sys.executable, "-c", start]

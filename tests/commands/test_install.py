"""Installed away from the checkout, on each Python that we support, it plays a game."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.needs import skip_outside_ci

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SHIPPED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "cli", "hand_p2p", "protocol")


def run(*command, cwd):
    env = {
        key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, input="", capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def require(found, what):
    if not found:
        skip_outside_ci(f"needs {what}")
    return found


def python(version):
    uv = require(shutil.which("uv"), "uv")
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for found in pyenv.glob(f"versions/{version}.*/bin/python"):
        return found
    asked = [uv, "python", "find", "--system", "--no-project", version]
    found = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
    return require(found, f"Python {version}")


def wheel(folder):
    run("uv", "build", "--wheel", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    require(shutil.which("git"), "git")
    git = (
        "git",
        "--git-dir",
        folder / ".git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@test",
    )
    run("git", "init", cwd=folder)
    run(*git, "--work-tree", ROOT, "add", *SHIPPED, cwd=ROOT)
    run(*git, "-c", "commit.gpgsign=false", "commit", "-m", "All", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_plays_a_solo_game(package, version, tmp_path):
    interpreter, venv, source = python(version), tmp_path / "venv", tmp_path / "source"
    source.mkdir()
    run("uv", "venv", "--python", interpreter, venv, cwd=tmp_path)
    run("uv", "pip", "install", "--python", venv, package(source), cwd=tmp_path)
    command = venv / ("Scripts" if os.name == "nt" else "bin") / "hand-p2p"

    game = ("--seats", 2, "--rounds", 1, "--auto", "normal")
    over = json.loads(run(command, "solo", "--ui", "json", *game, cwd=tmp_path).splitlines()[-1])
    assert over["event"] == "over"
    assert over["head"] in run(command, "verify", "last", "--lang", "ar", cwd=tmp_path)
    assert next(venv.glob("**/hand_cli/ui/web/page/index.html"))

"""What changes an engine's digest, and what must not."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from processes import PATIENCE

import gyges_engine
from gyges_engine.tournament.config.settings import Entrant
from gyges_engine.tournament.play.arena import Arena

ENGINE = """import sys
import helper
for line in sys.stdin:
    if line == "uci\\n":
        print("option name EvalFile type string default usual.dat")
        print("option name Debug Log File type string default")
        print("uciok", flush=True)
    elif line == "isready\\n":
        open("written.txt", "a").write("more")
        print("readyok", flush=True)
"""
PYTHON = [sys.executable, "-S", "-B"]
SCRIPT = [*PYTHON, "engine.py"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts")


@pytest.fixture
def folder(tmp_path):
    files = {
        "engine.py": ENGINE,
        "helper.py": "",
        "package/__main__.py": ENGINE,
        "package/data.bin": "",
        "exec.sh": f"#!/bin/sh\nexec '{sys.executable}' -S -B engine.py\n",
        "parent.sh": f"#!/bin/sh\n'{sys.executable}' -S -B engine.py\nexit\n",
        "elsewhere/library.py": ENGINE,
        "imports.sh": f"#!/bin/sh\nPYTHONPATH=$PWD/elsewhere:$PWD exec '{sys.executable}' -SB $1\n",
        "importer.py": "import library",
        **dict.fromkeys(["usual.dat", "other.dat", "unrelated.py"], ""),
    }
    for name, text in files.items():
        path = tmp_path / "engine" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        path.chmod(0o755)
    return tmp_path / "engine"


def digest(command, folder, options=()):
    entrant = Entrant(command=command, folder=folder and str(folder), options=dict(options))
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:
        return arena.inspect((0, entrant)).value.digest


def edit(path):
    with path.open("a", encoding="utf-8") as file:
        file.write("# edited\n")


@pytest.mark.parametrize(
    ("command", "options", "file"),
    [
        (SCRIPT, {}, "engine.py"),
        (SCRIPT, {}, "helper.py"),
        (SCRIPT, {}, "usual.dat"),
        (SCRIPT, {"evalfile": "other.dat"}, "other.dat"),
        ([*SCRIPT, "--weights=other.dat"], {}, "other.dat"),
        ([*PYTHON, "-m", "package"], {}, "package/data.bin"),
        pytest.param("./exec.sh", {}, "exec.sh", marks=posix_only),
        pytest.param("./exec.sh", {}, "helper.py", marks=posix_only),
        pytest.param("./imports.sh importer.py", {}, "elsewhere/library.py", marks=posix_only),
        pytest.param("./parent.sh", {}, "engine.py", marks=posix_only),
    ],
)
def test_whatever_the_engine_is_made_of_counts(folder, command, options, file):
    before = digest(command, folder, options)
    edit(folder / "unrelated.py")
    assert digest(command, folder, options) == before
    edit(folder / file)
    assert digest(command, folder, options) != before


def test_arguments_and_options_count(folder):
    digests = {digest(SCRIPT, folder), digest([*SCRIPT, "--fast"], folder)}
    assert len(digests | {digest(SCRIPT, folder, {"EvalFile": "none"})}) == 3


def test_its_place_and_the_files_that_it_writes_do_not_count(folder, tmp_path):
    command, options = [*SCRIPT, "--record", "written.txt"], {"Debug Log File": "written.txt"}
    before = digest(command, folder, options)
    assert digest(command, folder.rename(tmp_path / "moved"), options) == before


def test_self_is_its_source_and_its_data(tmp_path):
    package = tmp_path / "gyges_engine"
    shutil.copytree(Path(gyges_engine.__file__).parent, package)
    copy = digest("self", tmp_path)
    assert copy == digest("self", None)
    edit(package / "data" / "puzzles.txt")
    assert digest("self", tmp_path) != copy

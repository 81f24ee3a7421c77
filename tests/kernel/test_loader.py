"""The cache. Real processes load a copy of the kernel with a tiny part, which compiles quickly."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gyges_engine import kernel
from gyges_engine.kernel import loader

KERNEL = Path(kernel.__file__).parent

CALLEE = """
from gyges_engine.kernel.compiler import inline

@inline
def base():
    return 100
"""
PART = """
from gyges_engine.kernel.compiler import entry
from gyges_engine.kernel.tiny_callee import base

@entry
def count(depth: int) -> int:
    return 1 + count(depth - 1) if depth else base()
"""
SCRIPT = """
import json
from gyges_engine import kernel

announced = []
kernel.on_compile(lambda part, seconds: announced.append(part))
count = kernel.load("tiny").count
print(json.dumps([count(3), announced, len(count.stats.cache_misses)]))
"""
COMPILED, READ = [103, ["tiny"], 1], [103, [], 0]


class Copy:
    def __init__(self, root):
        self.root, self.cache = root, root / "cache"
        self.kernel = root / "gyges_engine" / "kernel"
        shutil.copytree(KERNEL, self.kernel, ignore=shutil.ignore_patterns("__pycache__"))
        (self.kernel.parent / "__init__.py").touch()
        self.write("tiny_callee.py", CALLEE)
        self.write("parts/tiny.py", PART)

    def write(self, name, text):
        (self.kernel / name).write_text(text, encoding="utf-8")

    def start(self, script=SCRIPT, **environment):
        environment = os.environ | {"GYGES_CACHE_DIR": str(self.cache)} | environment
        command = [sys.executable, "-c", script]
        return subprocess.Popen(command, cwd=self.root, env=environment, stdout=subprocess.PIPE)

    def run(self, script=SCRIPT, **environment):
        return finish(self.start(script, **environment))


def finish(process):
    with process:
        try:
            output, _ = process.communicate(timeout=300)
        finally:
            process.kill()
    assert process.returncode == 0
    return json.loads(output)


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def test_the_life_of_a_cache(copy):
    together = [copy.start(), copy.start()]
    results = list(map(finish, together))
    assert [value for value, _, _ in results] == [103, 103]
    assert sum(misses for _, _, misses in results) == 1, "parallel first runs compile once"

    (damaged,) = copy.cache.rglob("*.nbc")
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert copy.run() == COMPILED
    assert copy.run() == READ

    copy.write("tiny_callee.py", CALLEE.replace("100", "200"))
    assert copy.run() == [203, ["tiny"], 1]


NAME = """
import json
from gyges_engine.kernel.loader import build_folder
print(json.dumps(str(build_folder("gyges_engine.kernel.parts.tiny"))))
"""


def test_the_cache_is_named_by_what_the_code_depends_on_and_no_more(copy):
    name = copy.run(NAME)
    copy.write("search.py", "")
    assert copy.run(NAME) == name
    assert copy.run(NAME, NUMBA_CPU_NAME="another") != name
    assert copy.run(NAME, NUMBA_CPU_FEATURES="+another") != name

    callee = copy.kernel / "tiny_callee.py"
    before = callee.stat()
    copy.write("tiny_callee.py", CALLEE.replace("100", "200"))
    os.utime(callee, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert copy.run(NAME) != name


UPGRADE = """
import json, pathlib
from gyges_engine import kernel

kernel.is_cached("rules")
pathlib.Path("gyges_engine/kernel/tiny_callee.py").write_text("")
try:
    kernel.load("tiny")
except OSError as error:
    print(json.dumps(str(error)))
"""


def test_an_upgrade_under_a_running_program_is_an_error_and_not_a_crash(copy):
    assert "start it again" in copy.run(UPGRADE)


def test_a_cache_folder_that_cannot_be_made_falls_back(copy):
    copy.cache.touch()
    home = copy.root / "home"
    folder = Path(copy.run(NAME, HOME=str(home), XDG_CACHE_HOME=str(home))).parent
    assert folder.is_dir()
    assert folder != copy.cache


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "the loader does not follow relative imports"
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_loader_sees_every_import_of_every_module():
    modules = {
        ".".join(path.relative_to(KERNEL.parents[1]).with_suffix("").parts): path
        for path in KERNEL.rglob("*.py")
        if path.stem != "__init__"
    }
    for name, path in modules.items():
        assert set(imported_by(path)) & set(modules) <= loader._dependencies(name), name


def test_loading_leaves_numbas_own_cache_setting_alone():
    import numba

    assert kernel.load("rules") is kernel.rules()
    assert kernel.is_loaded("rules")
    assert kernel.is_cached("rules")
    assert os.environ.get("NUMBA_CACHE_DIR", "") == numba.config.CACHE_DIR

"""The cache. Real processes load a copy of the kernel with a tiny part, which compiles quickly."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

from gyges_engine import kernel
from gyges_engine.kernel.jit import cache, compiling

CALLEE = """
from gyges_engine.kernel.jit.decorators import recursive

@recursive
def count_down(depth: int) -> int:
    return 1 + count_down(depth - 1) if depth else 100
"""
PART = """
from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import entry, helper, recursive
from gyges_engine.kernel.jit.intrinsics import atomic_load, tail
from gyges_engine.kernel.jit.structs import Bytes, Ints, Struct, constants, struct
from gyges_engine.kernel.jit.vectors import lanes_set, load, store
from gyges_engine.kernel.tiny_callee import count_down

TABLE = constants(c_int64, range(8))

@struct
class Eight(Struct):
    items: Annotated[Ints, c_int64 * 8]
    after: Annotated[Ints, c_int64 * 8]

@entry
def count(depth: int) -> int:
    return count_down(depth)

@recursive
def use(eight: Eight, text: Bytes, way: int, index: int, depth: int) -> int:
    if depth:
        return use(eight, text, way, index, depth - 1)
    if way == 0:
        eight.items[index] = 1
    if way == 1:
        store(eight.items, index - 3, load(eight.after, 0, 4))
    if way == 2:
        return lanes_set(load(eight.items, index - 3, 4))
    if way == 3:
        return tail(eight.items, 2)[index - 2]
    if way == 4:
        return atomic_load(eight.items, index)
    return TABLE[index] if way == 5 else text[index]

@entry
def touch(eight: Eight, text: Bytes, way: int, index: int) -> int:
    return use(eight, text, way, index, 2)
"""
SCRIPT = """
import json, sys
from gyges_engine.kernel.api.tiny import count

compilers = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and compilers.append(event))
print(json.dumps([count(3), len(compilers)]))
assert "numba" not in sys.modules and "numpy" not in sys.modules
"""
COMPILED, READ = [103, 1], [103, 0]


class Copy:
    def __init__(self, root):
        self.root, self.cache = root, root / "cache"
        self.kernel = root / "gyges_engine" / "kernel"
        source = Path(kernel.__file__).parent
        shutil.copytree(source, self.kernel, ignore=shutil.ignore_patterns("__pycache__"))
        (self.kernel.parent / "__init__.py").touch()
        self.write("tiny_callee.py", CALLEE)
        self.write("api/tiny.py", PART)

    def write(self, name, text):
        (self.kernel / name).write_text(text, encoding="utf-8")

    def start(self, script=SCRIPT, **environment):
        home = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(self.root / "home"))
        environment = os.environ | home | {"GYGES_CACHE_DIR": str(self.cache)} | environment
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
    together = [copy.start(), copy.start(NUMBA_DISABLE_JIT="1")]
    assert sorted(map(finish, together)) == [READ, COMPILED], "parallel first runs compile once"

    (file,) = copy.cache.rglob("*.o")
    whole = file.read_bytes()
    file.write_bytes(whole[:64] + bytes(len(whole) // 2) + whole[64 + len(whole) // 2 :])
    assert copy.run(NUMBA_DISABLE_JIT="1") == COMPILED

    moved = copy.cache.rename(copy.root / "elsewhere")
    assert copy.run(READ_ONLY + SCRIPT, GYGES_CACHE_DIR=str(moved)) == READ


FORK = """
import os, signal, sys, threading, time
from gyges_engine.kernel.api.tiny import count

def linger(event, arguments):
    if event == "exec" and getattr(arguments[0], "co_filename", "").endswith("jit/compiling.py"):
        importing.set()
        time.sleep(0.2)

def fork():
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(count(3))
    return child

importing = threading.Event()
sys.addaudithook(linger)
thread = threading.Thread(target=count, args=[3])
thread.start()
importing.wait()
children = [fork()]
time.sleep(0.3)
children.append(fork())
print([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs fork")
def test_a_process_may_be_forked_before_and_while_a_part_compiles(copy):
    assert copy.run(FORK) == [103, 103]


def test_a_lock_that_is_never_given_up_is_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "LOCK_SECONDS", 0.01)
    monkeypatch.setattr(compiling, "_compile", lambda part: b"code")
    (tmp_path / "build").mkdir()
    with FileLock(tmp_path / "build" / "part.lock"):
        assert compiling.compile_once("part", tmp_path / "build" / "part.o") == b"code"


def test_any_damage_is_noticed(tmp_path):
    path, code = tmp_path / "kernel-0123456789abcdef" / "part.o", bytes(range(40))
    path.parent.mkdir()
    cache.write(path, code)
    assert cache.read(path) == code
    whole = path.read_bytes()
    assert cache.read(Path(shutil.copy(path, path.with_name("other.o")))) is None
    for at in range(len(whole)):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            assert not cache.read(path)


READ_ONLY = """
import os, sys

def refuse(event, arguments):
    writes = event == "open" and type(arguments[0]) is not int and arguments[2] & os.O_CREAT
    if writes or event in ("os.mkdir", "os.utime"):
        raise PermissionError(30, "Read-only file system")

sys.addaudithook(refuse)
"""


def test_the_kernel_runs_where_no_cache_can_be_written(copy):
    """Permissions would not stop root, so here every write fails."""
    assert copy.run(READ_ONLY + SCRIPT) == COMPILED


def test_old_builds_are_pruned_and_nothing_else(tmp_path):
    def folder(name, days):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
        os.utime(tmp_path / name, (time.time() - days * 24 * 3600,) * 2)
        return name

    builds = [folder(f"kernel-{days:016x}", days) for days in range(1, cache.KEPT_BUILDS + 3)]
    other = folder("holiday-0123456789abcdef", 999)
    ours = folder(cache.build_name(), 0)
    cache.write(tmp_path / ours / "part.o", b"code")
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {ours, *builds[: cache.KEPT_BUILDS - 1], other}


NAME = """
import json
from gyges_engine.kernel.jit import cache
print(json.dumps(str(cache.find("tiny")[0].parent)))
"""


def test_a_build_is_named_by_its_source_and_its_target(copy):
    name = copy.run(NAME)
    os.utime(copy.kernel / "tiny_callee.py", (1, 1))
    assert copy.run(NAME) == name
    for variable in "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "GYGES_CHECKED":
        assert copy.run(NAME, **{variable: "another"}) != name
    copy.write("tiny_callee.py", CALLEE.replace("100", "200"))
    os.utime(copy.kernel / "tiny_callee.py", (1, 1))
    assert copy.run(NAME) != name


FAILURE = """
import json, pathlib
from gyges_engine.kernel.api.tiny import count

{}
try:
    count(3)
except OSError as error:
    print(json.dumps(str(error)))
"""


def test_an_upgrade_under_a_running_program_is_an_error_and_not_a_crash(copy):
    upgrade = f"pathlib.Path('gyges_engine/kernel/tiny_callee.py').write_text({CALLEE * 2!r})"
    assert "start it again" in copy.run(FAILURE.format(upgrade))
    assert not any(copy.cache.rglob("*.o"))


def test_a_failed_compilation_is_one_line_and_caches_nothing(copy):
    copy.write("tiny_callee.py", CALLEE.replace("100", "len([depth])"))
    (line,) = copy.run(FAILURE.format("")).splitlines()
    assert line.startswith("cannot compile gyges_engine.kernel.api.tiny: ")
    assert not any(copy.cache.rglob("*.o"))


NO_EXECUTABLE_MEMORY = """
import ctypes
if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):  # PR_SET_MDWE, as systemd sets it.
    raise SystemExit(print("null"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prctl")
def test_a_ban_on_executable_memory_is_one_line(copy):
    if (message := copy.run(NO_EXECUTABLE_MEMORY + FAILURE.format(""))) is None:
        pytest.skip("Linux can forbid executable memory only from 6.3 on")
    assert message.startswith("gyges_engine needs executable memory")


def test_an_install_of_bytecode_alone_runs_its_own_code(copy):
    for base in 100, 200:
        copy.write("tiny_callee.py", CALLEE.replace("100", str(base)))
        compileall.compile_dir(copy.kernel, legacy=True, force=True, quiet=1)
        for source in list(copy.kernel.rglob("*.py")):
            source.unlink()
        assert copy.run() == [base + 3, 1]


def test_a_zip_import_is_one_line(copy):
    archive = shutil.make_archive(copy.root / "package", "zip", copy.root, "gyges_engine")
    script = f"import sys; sys.path.insert(0, {archive!r})" + FAILURE.format("")
    assert "cannot run from a zip archive" in copy.run(script)


def test_a_frozen_program_does_not_start_itself(copy):
    assert "no Python to compile" in copy.run(FAILURE.format("import sys; sys.frozen = True"))


def test_a_cache_folder_that_cannot_be_made_falls_back(copy):
    copy.cache.touch()
    assert Path(copy.run(NAME)).is_relative_to(copy.root / "home")


INDICES = """
import json
from gyges_engine.kernel.api.tiny import Eight, touch

def outcome(way, index):
    eight = Eight()
    try:
        touch(eight, bytes(8), way, index)
    except IndexError as error:
        return str(error) if not any(eight.after) else "written"

print(json.dumps([[outcome(way, index) for way in range(7)] for index in (7, 8, -1)]))
"""


def test_the_checked_build_tests_every_kind_of_index(copy):
    last, beyond, below = copy.run(INDICES, GYGES_CHECKED="1")
    assert last == [None] * 7
    assert beyond[:2] == [f"use used [{at}] of an array of 8 items" for at in ("8", "5:9")]
    assert all(message.startswith("use used [") for message in beyond + below)

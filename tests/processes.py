"""For tests that start, watch and kill real processes. Jobs import their tasks from here too."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PATIENCE = 240
"""Seconds. Enough to compile the kernel on a busy machine."""


def wait_until(condition):
    deadline = time.perf_counter() + PATIENCE
    while not condition():
        assert time.perf_counter() < deadline, "the awaited state never came"
        time.sleep(0.01)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def descendants(process):
    return [child.pid for child in psutil.Process(process.pid).children(recursive=True)]


@contextmanager
def python(*arguments, **options):
    """A Python process that can import from this folder, and is killed at the end of the block."""
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.getenv("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": path, **options.pop("env", {})}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            with suppress(OSError):
                process.kill()


class Counter:
    """A worker's state. It leaves a file behind when it is closed."""

    def __init__(self, farewell=None):
        self.calls = 0
        self._farewell = farewell

    def close(self):
        if self._farewell:
            self._farewell.touch()

    def count(self, item):
        print("a stray line, which must not reach the pipe")
        self.calls += 1
        return item, self.calls, os.getpid()

    def divide(self, number):
        return 1 / number

    def die_unless(self, marker):
        """With a marker, dies only the first time."""
        if marker is None or not marker.exists():
            if marker is not None:
                marker.touch()
            os._exit(1)
        return "survived"

    def hang_with_a_child(self, pid_file):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        draft = pid_file.with_suffix(".new")
        draft.write_text(f"{os.getpid()} {child.pid}", encoding="ascii")
        draft.replace(pid_file)
        child.wait()

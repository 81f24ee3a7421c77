"""A pool of worker processes, shared by threads.

They are plain subprocesses. `multiprocessing` would import the user's script again in each one,
and may not be used inside a Dask worker. With loky, one worker's death fails every running task,
and the workers and their engines live on when their owner is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from time import perf_counter
from typing import IO, Any, cast

from gyges_engine.jobs.errors import JobError
from gyges_engine.jobs.worker import SHUTDOWN_SECONDS

# The worker gets its owner's `sys.path`, so it imports nothing else from the current folder.
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__package__}.worker as w; w.main()"
_ATTEMPTS = 3


class ProcessPool:
    """Runs each call in an idle worker process, and starts one if there is none. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False
        self._last_used = perf_counter()

    def run(self, call: bytes) -> Any:
        """Run a pickled `(make_state, function, item)`, again if its process dies."""
        for _ in range(_ATTEMPTS):
            worker = self._acquire()
            answer = worker.ask(call)
            self._release(worker, alive=answer is not None)
            if answer is not None:
                value, trace = answer
                if trace is not None:
                    raise value from RuntimeError(f"in a worker process:\n{trace}")
                return value
        raise JobError(f"a worker process died {_ATTEMPTS} times on the same task")

    def touch(self) -> None:
        """Count `idle_seconds` from now."""
        self._last_used = perf_counter()

    @property
    def idle_seconds(self) -> float:
        with self._lock:
            return 0.0 if self._busy else perf_counter() - self._last_used

    def close(self) -> None:
        """End every worker, and the tasks that are still running."""
        with self._lock:
            self._closed = True
            workers = [*self._idle, *self._busy]
            idle, self._idle = self._idle, []
        for worker in workers:
            worker.close_input()
        for worker in workers:
            worker.wait()
        for worker in idle:  # A busy worker's pipe is closed by the thread that reads it.
            worker.close()

    def _acquire(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise JobError("the job has been stopped")
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker

    def _release(self, worker: "_Worker", *, alive: bool) -> None:
        with self._lock:
            self._busy.remove(worker)
            self.touch()
            if alive and not self._closed:
                self._idle.append(worker)
                return
        worker.close()
        if self._closed:
            # The task's child processes may have been killed, so the answer cannot be trusted.
            raise JobError("the job has been stopped")


class _Worker:
    def __init__(self) -> None:
        if getattr(sys, "frozen", False):  # Then `sys.executable` is the program itself.
            raise JobError("a frozen program cannot start worker processes: it needs a Python")
        # Ctrl-C must reach only the owner. If it also killed a task's programs, the task could
        # report that as its result.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=flags,
        )
        self._calls = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def ask(self, call: bytes) -> tuple[Any, str | None] | None:
        """The worker's answer, or None if it has gone."""
        try:
            # The call is pickled twice, so the worker reads all of it even if it cannot load it.
            self._calls.write(pickle.dumps(call))
            self._calls.flush()
            value, trace = pickle.load(self._answers)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            return None
        return value, trace

    def close_input(self) -> None:
        with suppress(OSError):
            self._calls.close()

    def wait(self) -> None:
        if self._process.returncode is not None:
            return
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2 * SHUTDOWN_SECONDS)
        if sys.platform != "win32":
            # A worker that was killed from outside has had no chance to end its children.
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.close_input()
        self.wait()
        self._answers.close()

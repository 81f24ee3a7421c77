"""A child process that can be killed with all its descendants, and never outlives us.

Helios spins for ever at the end of its input, so closing an engine's pipes is not enough, and a
parent that is killed outright runs no clean-up. The operating system has to do it for us.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence

from gyges_engine.protocol.client.command import Folder

if sys.platform == "win32":
    import ctypes

    _OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP
    _SET_QUOTA_AND_TERMINATE = 0x0101
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = (
            ("user_times", ctypes.c_int64 * 2),
            ("flags", ctypes.c_uint32),
            ("working_set", ctypes.c_size_t * 2),
            ("active_processes", ctypes.c_uint32),
            ("affinity", ctypes.c_size_t),
            ("classes", ctypes.c_uint32 * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def _contain(pid: int) -> Callable[[], object]:
        """Put the process in a job, which dies with its last handle. Returns what kills it."""
        api, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        api.CreateJobObjectW.restype = api.OpenProcess.restype = handle
        job = handle(api.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        api.SetInformationJobObject(
            job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        process = handle(api.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        api.AssignProcessToJobObject(job, process)
        api.CloseHandle(process)
        return lambda: api.CloseHandle(job)

else:
    _OWN_GROUP = 0
    # `read` returns only when our end of the pipe closes, which happens however we die. Unlike
    # Linux's parent-death signal this reaches grandchildren, works on macOS, and does not fire
    # when the thread that started the engine ends.
    _WATCHDOG = 'read _; kill -s KILL -- "-$0"'

    def _contain(pid: int) -> Callable[[], object]:
        """Set a watchdog over the process's group. Returns what kills the group."""
        watchdog = None
        with contextlib.suppress(OSError):  # With no shell, only a killed parent leaves orphans.
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, str(pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def kill() -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            if watchdog is not None:
                watchdog.kill()
                watchdog.communicate()

        return kill


class ProcessTree:
    """A process with three unbuffered pipes, in a group of its own.

    Ctrl-C at the terminal therefore reaches only us, and is never mistaken for an engine's crash.
    """

    def __init__(
        self, arguments: Sequence[str], cwd: Folder, env: Mapping[str, str] | None = None
    ) -> None:
        self._process = process = subprocess.Popen(
            arguments,
            cwd=cwd,
            env=env,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=sys.platform != "win32",
            creationflags=_OWN_GROUP,
        )
        self._kill_all: Callable[[], object] | None = _contain(process.pid)
        self._lock = threading.Lock()
        assert process.stdin and process.stdout and process.stderr
        self.stdin, self.stdout, self.stderr = process.stdin, process.stdout, process.stderr
        self.pid = process.pid

    def wait(self, timeout: float) -> int | None:
        """The exit status, or None if the process is still running after `timeout` seconds."""
        try:
            status = self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            return None
        self.kill()  # Kill its descendants now, before the system reuses the group's id.
        return status

    def kill(self) -> None:
        with self._lock:
            if self._kill_all is not None:
                self._kill_all()
                self._kill_all = None
                self._process.kill()
                self._process.wait()

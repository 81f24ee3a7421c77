"""Running the compiler, in processes of its own.

Parts then compile in parallel, and the program neither imports Numba nor depends on its settings.
"""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from gyges_engine.kernel.jit import cache, loader, target

CODE_FOLLOWS = b"\0machine code\0"
"""In the compiler's output, this separates any messages from the object file."""

LOCK_SECONDS = 90
"""A process that holds the lock for longer may be suspended, and is not waited for."""

_MOST_AT_ONCE = 4
"""Each compiler takes some 200 MB."""
_POLL_SECONDS = 0.05
"""Waits are cut into pieces, because Ctrl-C does not interrupt one on Windows."""


def in_parallel(work: Callable[[str], object], parts: Sequence[str]) -> None:
    """Run `work` on each part in daemon threads, which do not delay the program's exit."""
    waiting, errors = iter(parts), list[Exception]()

    def take_parts() -> None:
        try:
            for part in waiting:
                work(part)
        except Exception as error:
            errors.append(error)

    count = min(len(parts), os.cpu_count() or 1, _MOST_AT_ONCE)
    threads = [threading.Thread(target=take_parts, daemon=True) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            thread.join(_POLL_SECONDS)
    if errors:
        raise errors[0]


def compile_once(part: str, path: Path | None) -> bytes:
    """Of several processes that start together, one compiles and the others read its work."""
    if path is None:
        return _compile(part)
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, NotImplementedError):  # Not every file system locks.
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS))
        if not (code := cache.read(path)):
            code = _compile(part)
            if not cache.is_outdated():
                cache.write(path, code)
        return code


def _environment() -> dict[str, str]:
    """The compiler gets our modules and our target, and none of the user's settings for Numba."""
    return {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")} | {
        "NUMBA_CPU_NAME": target.CPU_NAME,
        "NUMBA_CPU_FEATURES": target.FEATURES,
        "GYGES_CHECKED": str(int(target.CHECKED)),
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path if entry),
    }


def _compile(part: str) -> bytes:
    """The compiler exits when its standard input closes, so it never outlives this process."""
    if getattr(sys, "frozen", False) or not sys.executable:  # It would start itself, or nothing.
        raise loader.KernelError(
            "a frozen or embedded program has no Python to compile the kernel with: "
            "install gyges_engine with pip"
        )
    command = [sys.executable, "-m", f"{__package__}.compiler", part]
    pipe = subprocess.PIPE
    with loader.loading():  # A fork would keep the compiler's ends of the pipes open.
        compiler = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
            env=_environment(),
            cwd=Path(__file__).parents[3],
            # Ctrl-C is for this process to handle, and a GUI's engine must open no console.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    with compiler:
        assert compiler.stdout is not None
        said, _, code = compiler.stdout.read().partition(CODE_FOLLOWS)
        status = compiler.wait()
    if status or not code:
        lines = said.decode(errors="replace").strip().splitlines()
        message = f"cannot compile {part}: {lines[-1] if lines else f'status {status}'}"
        raise loader.KernelError(message) from RuntimeError("\n".join(lines))
    return code

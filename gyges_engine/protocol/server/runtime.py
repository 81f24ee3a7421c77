"""What the engine's process needs of the interpreter to answer on time."""

from __future__ import annotations

import contextlib
import functools
import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from gyges_engine import kernel

_INTERRUPTED = 130

_SWITCH_SECONDS = 0.0005
"""How long a thread may wait for the GIL. The default, 5 ms, is half of what `stop` may take."""
_USUAL_THRESHOLDS = gc.get_threshold()
_THRESHOLD_WHILE_LOADING = 100_000
"""Numba's import makes many objects and little garbage, so collecting only delays `readyok`."""


def configure() -> None:
    # A KeyboardInterrupt would be swallowed if it were raised in one of the compiler's callbacks.
    signal.signal(signal.SIGINT, lambda *_: exit_now(_INTERRUPTED))
    gc.set_threshold(_THRESHOLD_WHILE_LOADING)
    sys.setswitchinterval(_SWITCH_SECONDS)
    # The engine does no linear algebra, and a BLAS thread for each core costs time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    kernel.on_compile(_announce_compilation)


def _announce_compilation(part: str, about_seconds: int) -> None:
    notice = f"Compiling the {part} kernel, once; this takes about {about_seconds} s."
    if sys.stderr is not None:  # A Windows GUI may provide none.
        with contextlib.suppress(OSError):
            print(notice, file=sys.stderr, flush=True)


def import_native_libraries() -> None:
    """Call on the thread that reads standard input, before another thread loads the kernel.

    On Windows, loading OpenBLAS deadlocks while any thread is blocked reading piped input
    (numpy/numpy#24290). NumPy has a copy of it, and so has SciPy, which Numba uses if it can.
    """
    import_module("numpy")
    if sys.platform == "win32":
        with contextlib.suppress(ImportError):
            import_module("scipy.linalg")


@functools.cache
def finish_loading() -> None:
    """Spare later moves two stalls. Call once the kernel is loaded; later calls do nothing."""
    import_module("numpy.ma")  # Numba would, on first being passed an array.
    gc.freeze()  # A full collection would walk through all of Numba's objects.
    gc.set_threshold(*_USUAL_THRESHOLDS)


def exit_now(status: int = 0) -> NoReturn:
    """End the process without waiting for a compiling thread, or for LLVM to be torn down.

    Nothing is lost: output is flushed line by line, and the kernel's cache is written atomically.
    """
    os._exit(status)

"""What the figures were measured on."""

import contextlib
import platform
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import llvmlite
import numba
import numpy as np

from gyges_engine import __version__
from gyges_engine.benchmark.timer import Work
from gyges_engine.kernel import intrinsics

_LINKS = 500_000
CHAIN_CYCLES = 2 * _LINKS


def versions() -> dict[str, str]:
    return {
        "gyges_engine": __version__,
        "python": platform.python_version(),
        "numba": numba.__version__,
        "llvmlite": llvmlite.__version__,
        "numpy": np.__version__,
    }


def processor() -> str:
    """Its maker's name for it, and the name that the compiler tuned the code for."""
    return f"{_brand() or platform.machine()} ({intrinsics.CPU_NAME})"


def _brand() -> str:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, encoding="utf-8", timeout=5).strip()
        text = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"^model name\s*: (.+)", text, re.MULTILINE):
            return found[1].strip()
    return platform.processor()


def clock_chain() -> Work:
    """Work that takes CHAIN_CYCLES cycles, whose time therefore gives the real clock rate.

    The rate that a system reports is the nominal one, which a busy core seldom runs at.
    """
    compiled = numba.njit("int64(int64, int64, int64)")(_chain)
    # Over an even number of links the XORs cancel, but the compiler cannot know that.
    return Work(partial(compiled, _LINKS, 2, 1), 2 * _LINKS)


def _chain(links: int, addend: int, pattern: int) -> int:
    """Each addition and each XOR takes one cycle, and has to wait for the one before."""
    value = 0
    for _ in range(links):
        value = value + addend ^ pattern
    return value

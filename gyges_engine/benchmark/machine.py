"""What the figures were measured on."""

import contextlib
import platform
import re
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from gyges_engine import __version__
from gyges_engine.benchmark.timer import Workload
from gyges_engine.kernel import api

_LINKS = 500_000
CHAIN_CYCLES = 2 * _LINKS


def description() -> dict[str, object]:
    """The processor's brand is followed by LLVM's name for the model that the code is for."""
    model, code_path = api.timing.target()
    libraries = {name: version(name) for name in ("numba", "llvmlite", "numpy")}
    return {
        "processor": f"{_brand() or platform.machine()} ({model})",
        "code_path": code_path,
        "versions": {"gyges_engine": __version__, "python": platform.python_version(), **libraries},
    }


def _brand() -> str:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, encoding="utf-8", timeout=5).strip()
        text = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"^model name\s*: (.+)", text, re.MULTILINE):
            return found[1].strip()
    return platform.processor()


def clock_chain() -> Workload:
    """Work that takes CHAIN_CYCLES cycles, whose time therefore gives the real clock rate.

    The rate that a system reports is the nominal one, which a busy core seldom runs at.
    """
    # Over an even number of links the XORs cancel, but the compiler cannot know that.
    return Workload(partial(api.timing.chain, _LINKS, 2, 1), 2 * _LINKS)

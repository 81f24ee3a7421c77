"""What the kernel is compiled for. No other module knows which processor this is."""

import os
from typing import Final

from llvmlite import binding as llvm


def _host_features() -> str:
    if os.environ.get("NUMBA_CPU_NAME") == "generic":
        return ""
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every system.
        return ""


TRIPLE: Final[str] = llvm.get_process_triple()
CPU_NAME: Final[str] = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
FEATURES: Final = os.environ.get("NUMBA_CPU_FEATURES", _host_features())

CHECKED: Final = os.environ.get("GYGES_CHECKED", "") not in ("", "0")
"""Whether every index is tested. A bad one then raises IndexError from the entry."""

# A vector of two registers runs two floods at once, and each hides the other's latency.
if "+avx512bw" in FEATURES.split(","):
    # Of these processors, only Zen 5 has been measured to gain by that.
    CODE_PATH, LANES = "avx512", 16 if CPU_NAME == "znver5" else 8
elif "+avx2" in FEATURES.split(","):
    # AMD before Zen 2 splits each instruction in two by itself, so a wider vector gains nothing.
    CODE_PATH, LANES = "avx2", 4 if CPU_NAME in ("bdver4", "znver1") else 8
else:
    CODE_PATH, LANES = "neon" if TRIPLE.startswith(("aarch64", "arm64")) else "portable", 4

HAS_PERMUTE: Final = CODE_PATH in ("avx2", "avx512")
"""Whether one instruction puts four words in an order that is known only at run time."""

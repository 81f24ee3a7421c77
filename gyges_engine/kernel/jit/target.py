"""What the kernel is compiled for. No other module knows which processor this is."""

import os
import sys
from typing import Final

IS_WASM: Final = sys.platform == "emscripten" or os.environ.get("GYGES_TARGET") == "wasm"
"""Whether this process runs under Pyodide, or compiles for it."""


def _host() -> tuple[str, str, str]:
    from llvmlite import binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME")
    try:
        features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system.
        features = ""
    features = os.environ.get("NUMBA_CPU_FEATURES", features)
    return llvm.get_process_triple(), name or llvm.get_host_cpu_name(), features


TRIPLE, CPU_NAME, FEATURES = ("wasm32-unknown-emscripten", "generic", "") if IS_WASM else _host()

CHECKED: Final = os.environ.get("GYGES_CHECKED", "") not in ("", "0")
"""Whether every index is tested. A bad one then raises IndexError from the entry."""

# A vector of two registers runs two floods at once, and each hides the other's latency.
if IS_WASM:
    CODE_PATH, LANES = "wasm", 4
elif "+avx512bw" in FEATURES.split(","):
    # Of these processors, only Zen 5 has been measured to gain by that.
    CODE_PATH, LANES = "avx512", 16 if CPU_NAME == "znver5" else 8
elif "+avx2" in FEATURES.split(","):
    # AMD before Zen 2 splits each instruction in two by itself, so a wider vector gains nothing.
    CODE_PATH, LANES = "avx2", 4 if CPU_NAME in ("bdver4", "znver1") else 8
else:
    CODE_PATH, LANES = "neon" if TRIPLE.startswith(("aarch64", "arm64")) else "portable", 4

REGISTER_BITS: Final = {"avx512": 512, "avx2": 256}.get(CODE_PATH, 128)
COMPRESSED_LANES: Final = {"avx512": 8, "avx2": 4}.get(CODE_PATH, 1)
"""How many words one instruction can put in an order that is known only at run time."""

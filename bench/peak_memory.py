"""The most memory that a process has held."""

import sys
from pathlib import Path

import psutil

MEGABYTE = 1 << 20


def peak_memory(process):
    if sys.platform == "linux":
        status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    # Windows starts a virtual environment's interpreter as a child. macOS keeps no peak.
    parent = psutil.Process(process.pid)
    usages = [member.memory_info() for member in (parent, *parent.children())]
    return sum(getattr(usage, "peak_wset", usage.rss) for usage in usages)

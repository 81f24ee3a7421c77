"""The system's Chromium, for Playwright."""

import shutil

import pytest

# The shell has no windows to draw, and is much the quickest.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def launch_options():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("this needs Chromium on PATH")
    return {"executable_path": program, "args": _QUIET}

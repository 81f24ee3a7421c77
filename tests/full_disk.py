"""A full disk, for one process: the system refuses to let any file grow past a size."""

import os
import subprocess

import pytest

needs_a_size_limit = pytest.mark.skipif(os.name != "posix", reason="needs RLIMIT_FSIZE")


def run_on_a_full_disk(command, room):
    """The kernel must be cached already, since its files would not fit either."""
    import resource

    return subprocess.run(
        list(map(str, command)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )

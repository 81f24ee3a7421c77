"""Importing the kernel's parts on demand, with a cache that is never stale."""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

_COMPILE_SECONDS = {"rules": 10, "search": 20, "perft": 5, "batch": 15, "timing": 10}
PARTS = tuple(_COMPILE_SECONDS)

_loaded: dict[str, ModuleType] = {}
_loading = threading.RLock()
_announce: Callable[[str, int], object] | None = None


def on_compile(callback: Callable[[str, int], object] | None) -> None:
    """Have `callback(part, about_seconds)` called before a part is compiled."""
    global _announce
    _announce = callback


def is_loaded(part: str) -> bool:
    return part in _loaded


def is_cached(part: str) -> bool:
    return (cache_folder() / f"{part}.done").exists()


def load(part: str) -> ModuleType:
    """The module of a part, which is compiled first if the cache lacks it."""
    if part not in _loaded:
        with _loading:
            if part not in _loaded:
                _loaded[part] = _read(part) if is_cached(part) else _compile(part)
    return _loaded[part]


rules = functools.partial(load, "rules")
search = functools.partial(load, "search")
perft = functools.partial(load, "perft")
batch = functools.partial(load, "batch")
timing = functools.partial(load, "timing")


def _import(part: str) -> ModuleType:
    return import_module(f"gyges_engine.kernel.parts.{part}")


def _read(part: str) -> ModuleType:
    try:
        return _import(part)
    except Exception:
        # A damaged cache fails in many ways. Any other fault will show again while compiling.
        for path in (*cache_folder().glob("*.done"), *cache_folder().rglob("*.nb[ic]")):
            path.unlink(missing_ok=True)
        return _compile(part)


def _compile(part: str) -> ModuleType:
    from filelock import FileLock

    if _announce is not None:
        _announce(part, _COMPILE_SECONDS[part])
    # Of several processes that start together, one compiles and the others then read its work.
    with FileLock(cache_folder() / f"{part}.lock"):
        module = _import(part)
        (cache_folder() / f"{part}.done").touch()
    return module


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept: the first place that can be written to."""
    name = _build_name()
    for root in _cache_roots():
        with contextlib.suppress(OSError):
            folder = root / name
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    # A cache holds code that will be run, so it is never shared through the temporary folder.
    private = tempfile.mkdtemp(prefix="gyges_engine-")
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    return Path(private)


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("GYGES_CACHE_DIR"):
        yield Path(chosen).absolute()
    from platformdirs import user_cache_path

    yield user_cache_path("gyges_engine", appauthor=False)
    yield Path(__file__).parent / "__pycache__"


def _build_name() -> str:
    """A digest of all that the machine code depends on.

    Numba itself notices a change only in the file that defines a function, not in its callees.
    """
    digest = hashlib.sha256(sys.version.encode())
    for variable in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"):
        digest.update(repr(os.environ.get(variable)).encode())
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    if (numba := find_spec("numba")) and numba.origin:
        sources.append(Path(numba.origin))
    for source in sources:
        digest.update(os.fsencode(f"{source} {source.stat().st_mtime_ns}") + source.read_bytes())
    return digest.hexdigest()[:16]

"""Importing the kernel's parts on demand, with a cache that is never stale."""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

PARTS = ("rules", "search", "perft", "proof", "replies", "batch", "timing")
"""All but the two that only training needs, `selfplay` and `inputs`."""
_COMPILE_SECONDS = {"rules": 10, "search": 10, "proof": 10}
_USUAL_COMPILE_SECONDS = 5

_KERNEL = Path(__file__).parent
_IMPORT = re.compile(r"^from gyges_engine\.kernel(\.[\w.]+)? import (\([^)]*\)|.*)", re.MULTILINE)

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
    return (build_folder(_module(part)) / "done").exists()


def load(part: str) -> ModuleType:
    """The module of a part, which is compiled first if the cache lacks it."""
    if part not in _loaded:
        with _loading:
            if part not in _loaded:
                _check_unchanged(part)
                module = _read(part) if is_cached(part) else _compile(part)
                _check_unchanged(part, or_forget=True)
                _loaded[part] = module
    return _loaded[part]


def rules() -> ModuleType:
    return load("rules")


def _module(part: str) -> str:
    return f"{__package__}.parts.{part}"


def _read(part: str) -> ModuleType:
    try:
        return import_module(_module(part))
    except Exception:
        # A damaged cache fails in many ways. Any other fault will show again while compiling.
        _forget(part)
        return _compile(part)


def _forget(part: str) -> None:
    for module in _dependencies(_module(part)):
        shutil.rmtree(build_folder(module), ignore_errors=True)


def _check_unchanged(part: str, *, or_forget: bool = False) -> None:
    """After an upgrade, new machine code would meet the structures that were imported before."""
    for source in map(_source, _dependencies(_module(part))):
        if not source.exists() or source.read_bytes() != _snapshot()[source][1]:
            if or_forget:
                _forget(part)
            raise OSError("gyges_engine has changed since this program began: start it again")


@functools.cache
def _snapshot() -> dict[Path, tuple[int, bytes]]:
    """The time and the text of each source, as this process first found them."""
    return {source: _stamped(source) for source in _KERNEL.rglob("*.py")}


def _stamped(source: Path) -> tuple[int, bytes]:
    return source.stat().st_mtime_ns, source.read_bytes()


def _compile(part: str) -> ModuleType:
    from filelock import FileLock

    if _announce is not None:
        _announce(part, _COMPILE_SECONDS.get(part, _USUAL_COMPILE_SECONDS))
    # Of several processes that start together, one compiles and the others then read its work.
    with FileLock(cache_folder() / f"{part}.lock"):
        module = import_module(_module(part))
        folder = build_folder(_module(part))
        folder.mkdir(exist_ok=True)
        (folder / "done").touch()
    return module


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept: the first place that can be written to."""
    for folder in _cache_folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    # A cache holds code that will be run, so it is never shared through the temporary folder.
    private = tempfile.mkdtemp(prefix="gyges_engine-")
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    return Path(private)


def _cache_folders() -> Iterator[Path]:
    if chosen := os.environ.get("GYGES_CACHE_DIR"):
        yield Path(chosen).absolute()
    from platformdirs import user_cache_path

    yield user_cache_path("gyges_engine", appauthor=False)
    yield _KERNEL / "__pycache__"


@functools.cache
def build_folder(module: str) -> Path:
    """The cache of one module, named by a digest of all that its machine code depends on.

    Numba itself notices a change only in the file that defines a function, not in its callees.
    """
    from llvmlite.binding import get_host_cpu_name

    digest = hashlib.sha256(f"{sys.version} {get_host_cpu_name()}".encode())
    for variable in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"):
        digest.update(repr(os.environ.get(variable)).encode())
    sources = [_source(name) for name in sorted(_dependencies(module))]
    if (numba := find_spec("numba")) and numba.origin:
        sources.append(Path(numba.origin))
    for source in sources:
        time, text = _snapshot().get(source) or _stamped(source)
        digest.update(os.fsencode(f"{source} {time}") + text)
    return cache_folder() / f"{module.rpartition('.')[2]}-{digest.hexdigest()[:16]}"


@functools.cache
def _dependencies(module: str) -> frozenset[str]:
    """A module, and each module of the kernel that it imports, directly or not."""
    names = set()
    for submodule, imported in _IMPORT.findall(_snapshot()[_source(module)][1].decode()):
        names.update([submodule[1:]] if submodule else re.findall(r"\w+", imported))
    return frozenset({module}).union(*(_dependencies(f"{__package__}.{name}") for name in names))


def _source(module: str) -> Path:
    return _KERNEL.joinpath(*module.split(".")[2:]).with_suffix(".py")

"""The cache of machine code: a folder for each build, and in it a checksummed file for each part.

A build is named by a digest of the kernel's source and of the target, so it is never stale. Paths
and times are no part of that name, so a cache can be made in one place and used in another.
"""

import contextlib
import functools
import os
import re
import time
import zlib
from collections.abc import Iterator
from importlib.util import source_hash
from pathlib import Path

KEPT_BUILDS = 8
"""Several releases may share a cache, as when one plays another."""
KEPT_DAYS = 30

_KERNEL = Path(__file__).parents[1]
_BUILD = re.compile(r"kernel-[0-9a-f]{16}")
_CHECKSUM_BYTES = 4


def _modules() -> Iterator[Path]:
    """The kernel's source files, or its bytecode files in an install that has no source."""
    for folder, subfolders, names in os.walk(_KERNEL):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        yield from (Path(folder, name) for name in names if name.endswith((".py", ".pyc")))


def _source_digest() -> bytes:
    """Empty if the modules are not files, as in a zip archive or a frozen program."""
    contents = [path.read_bytes() for path in sorted(_modules())]
    return source_hash(b"\0".join(contents)) if contents else b""


_FIRST_DIGEST = _source_digest()


def can_name_build() -> bool:
    """Whether there is a digest that tells this kernel's machine code from another kernel's."""
    return bool(_FIRST_DIGEST)


def is_outdated() -> bool:
    """Whether the kernel's files have changed since this process began to import them."""
    return _source_digest() != _FIRST_DIGEST


@functools.cache
def build_name() -> str:
    from llvmlite import __version__ as llvmlite

    from gyges_engine.kernel.jit.target import CHECKED, CPU_NAME, FEATURES, TRIPLE

    target = f"{llvmlite} {TRIPLE} {CPU_NAME} {FEATURES} {CHECKED}".encode()
    return f"kernel-{source_hash(_FIRST_DIGEST + target).hex()}"


def _roots() -> Iterator[Path]:
    """A cache holds code that will be run, so it is never shared through the temporary folder."""
    if chosen := os.environ.get("GYGES_CACHE_DIR"):
        yield Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111  # This never raises.
    from platformdirs import user_cache_path

    yield user_cache_path("gyges_engine", appauthor=False)
    yield _KERNEL / "__pycache__"


def find(name: str) -> tuple[Path | None, bytes | None]:
    """The first path that holds this part or is writable, if any, and the code if it is intact."""
    for root in _roots():
        path = root / build_name() / f"{name}.o"
        if (code := read(path)) or _can_write(path.parent):
            return path, code
    return None, None


def _can_write(folder: Path) -> bool:
    trial = folder / f"trial.{os.getpid()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _checksum(path: Path, code: bytes) -> bytes:
    """The checksum covers the names too, so an intact file in the wrong place is refused."""
    names = zlib.crc32(f"{path.parent.name}/{path.name}".encode())
    return zlib.crc32(code, names).to_bytes(_CHECKSUM_BYTES, "little")


def read(path: Path) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    code, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    if checksum != _checksum(path, code):
        return None
    with contextlib.suppress(OSError):
        os.utime(path.parent)  # The build is in use, so pruning spares it.
    return code


def write(path: Path, code: bytes) -> None:
    """If the disk is full, the code is not kept, and the next run compiles it again."""
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        draft.write_bytes(code + _checksum(path, code))
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
    with contextlib.suppress(OSError):
        _prune(path.parents[1])


def _prune(root: Path) -> None:
    """Remove the builds that were used longest ago. Whatever else is in the folder stays."""
    from shutil import rmtree

    used = {folder: folder.stat().st_mtime for folder in root.iterdir() if folder.is_dir()}
    builds = sorted((f for f in used if _BUILD.fullmatch(f.name)), key=used.__getitem__)
    for folder in builds:
        is_old = time.time() - used[folder] > KEPT_DAYS * 24 * 3600
        if folder.name != build_name() and (is_old or folder in builds[:-KEPT_BUILDS]):
            rmtree(folder, ignore_errors=True)

"""Linking a part's machine code into this process, without Numba. A part is named by its module."""

import ctypes
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from importlib.util import source_hash
from pathlib import Path
from typing import Any, cast

from gyges_engine.kernel.jit import cache
from gyges_engine.kernel.jit.structs import Struct, ctype_of

BAD_INDEX = "gyges_bad_index"
"""The function that the checked build calls before it gives up."""

_SIDE_MODULES = Path(__file__).parents[1] / "api"
"""Pyodide cannot compile. There each part comes ready made, as a shared library in this folder."""

_FORK_SECONDS = 10
"""The longest that a fork waits. It may hold a lock that an import needs, such as `logging`'s."""

_linked: dict[str, Any] = {}
"""For each part, what owns its code: LLVM's engine, or under Pyodide a shared library."""
_compiling: dict[str, threading.Lock] = {}
_announce: Callable[[str], object] | None = None
_fault = threading.local()

_fork_lock = threading.Condition()
_loaders: set[int] = set()
"""The threads that are inside `loading`."""
_forkers: set[int] = set()
"""The threads that are waiting for those to leave it, in order to fork."""


class KernelError(OSError):
    """The kernel cannot be compiled or run on this system. The message is one line."""


@contextmanager
def loading() -> Iterator[None]:
    """A fork waits for this block, or the child would have modules that stay half imported.

    Threads do not wait for each other. Compiling is outside the block, as it takes long.
    """
    thread = threading.get_ident()
    if thread in _loaders:
        yield
        return
    try:
        with _fork_lock:
            _loaders.add(thread)
        yield
    finally:
        with _fork_lock:
            _loaders.discard(thread)
            _fork_lock.notify_all()
            # Let a waiting fork go first, since it missed the fork hooks of the new imports.
            _fork_lock.wait_for(lambda: not _forkers)


def _before_fork() -> None:
    thread = threading.get_ident()
    _fork_lock.acquire()
    try:
        _forkers.add(thread)
        _fork_lock.wait_for(lambda: _loaders <= {thread}, _FORK_SECONDS)
    finally:
        _forkers.discard(thread)
        _fork_lock.notify_all()


def _in_child() -> None:
    for of_other_threads in _loaders, _forkers, _compiling:
        of_other_threads.clear()
    _fork_lock.release()


if sys.platform != "win32":
    os.register_at_fork(
        before=_before_fork, after_in_parent=_fork_lock.release, after_in_child=_in_child
    )


def on_compile(say: Callable[[str], object]) -> None:
    """Have `say` called with a line for the user before anything is compiled."""
    global _announce
    _announce = say


def is_loaded(part: str) -> bool:
    return part in _linked


def cached_in(part: str) -> Path | None:
    """The folder that holds a part's machine code, if any does."""
    if sys.platform == "emscripten":
        return _SIDE_MODULES
    with loading():
        path, code = cache.find(_file_name(part))
    return path.parent if path and code else None


def load(*parts: str) -> None:
    """Make these parts ready to call. Those that the cache lacks are compiled in parallel."""
    if all(map(is_loaded, parts)):
        return
    if sys.platform == "emscripten":
        for part in parts:
            _linked[part] = ctypes.CDLL(_SIDE_MODULES / f"{_file_name(part)}.wasm")
        return
    with loading():
        _check_system()
        found = {part: cache.find(_file_name(part)) for part in parts if not is_loaded(part)}
        if cached := {part: code for part, (_, code) in found.items() if code}:
            _link(cached)
        if not (missing := [part for part in found if not is_loaded(part)]):
            return
        from gyges_engine.kernel.jit.compiling import compile_once, in_parallel

    def compile_and_link(part: str) -> None:
        with _compiling.setdefault(part, threading.Lock()):
            if is_loaded(part):
                return
            try:
                code = compile_once(part, found[part][0])
            except OSError:
                _refuse_upgrade()
                raise
            with loading():
                _link({part: code})

    if _announce is not None:
        names = ", ".join(part.rpartition(".")[2] for part in missing)
        _announce(f"Compiling the kernel ({names}), once; this takes some seconds.")
    in_parallel(compile_and_link, missing)


def _check_system() -> None:
    if not cache.can_name_build():
        raise KernelError(
            "gyges_engine cannot run from a zip archive or a frozen program: install it with pip"
        )
    from llvmlite import binding as llvm

    try:
        llvm.check_jit_execution()  # Without this test, the first call would be a segfault.
    except OSError:
        raise KernelError(
            "gyges_engine needs executable memory, which this system forbids "
            "(see systemd's MemoryDenyWriteExecute, or SELinux's execmem)"
        ) from None


def _file_name(part: str) -> str:
    """A part outside the kernel, such as a test's, has the digest of its own source in its name."""
    name = part.rpartition(".")[2]
    if part.startswith("gyges_engine.kernel."):
        return name
    return f"{name}-{source_hash(Path(str(import_module(part).__file__)).read_bytes()).hex()}"


def _link(codes: Mapping[str, bytes]) -> None:
    try:
        for part in codes:
            import_module(part)
    finally:
        _refuse_upgrade()
    for part, code in codes.items():
        _linked.setdefault(part, _new_engine(code))  # Another thread may have been quicker.


def _refuse_upgrade() -> None:
    """After an upgrade, new machine code would not match the structures that are imported."""
    if cache.is_outdated():
        raise KernelError("gyges_engine has changed since this program began: start it again")


def _new_engine(code: bytes) -> Any:
    from llvmlite import binding as llvm

    from gyges_engine.kernel.jit.target import CHECKED

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if CHECKED:
        llvm.add_symbol(BAD_INDEX, ctypes.cast(_bad_index_callback(), ctypes.c_void_p).value)
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def symbol(entry: Callable[..., Any]) -> str:
    return f"gyges_entry_{entry.__name__}"


def bind(entry: Callable[..., Any]) -> Callable[..., Any]:
    """The machine code of an entry, as a function that converts its arguments."""
    load(entry.__module__)
    from gyges_engine.kernel.jit.target import CHECKED  # Loading has imported it.

    *arguments, result = map(ctype_of, entry.__annotations__.values())
    passed = [ctypes.POINTER(each) if issubclass(each, Struct) else each for each in arguments]
    prototype, owner = ctypes.CFUNCTYPE(result, *passed), _linked[entry.__module__]
    if sys.platform == "emscripten":
        return prototype((symbol(entry), owner))
    with loading():  # A call to llvmlite holds its lock.
        native: Any = prototype(owner.get_function_address(symbol(entry)))
    if CHECKED:
        native.errcheck = _raise_bad_index
    return cast(Callable[..., Any], native)


def _note_bad_index(function: bytes, index: int, count: int, length: int) -> None:
    place = index if count == 1 else f"{index}:{index + count}"
    _fault.message = f"{function.decode()} used [{place}] of an array of {length} items"


@functools.cache
def _bad_index_callback() -> Any:
    """Not made on import, because a callback may itself need executable memory."""
    return ctypes.CFUNCTYPE(None, ctypes.c_char_p, *[ctypes.c_int64] * 3)(_note_bad_index)


def _raise_bad_index(result: Any, *_: object) -> Any:
    if message := vars(_fault).pop("message", None):
        raise IndexError(message)
    return result

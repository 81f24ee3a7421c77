"""Linking a part's machine code into this process, without Numba. A part is named by its module."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import source_hash
from pathlib import Path
from typing import Any, cast

from gyges_engine.kernel.jit import cache
from gyges_engine.kernel.jit.structs import Struct, ctype_of

BAD_INDEX = "gyges_bad_index"
"""The function that the checked build calls before it gives up."""

_linked: dict[str, Any] = {}
"""For each part, LLVM's engine, which owns its code."""
_locks: dict[str, threading.Lock] = {}
_announce: Callable[[Sequence[str]], object] | None = None
_fault = threading.local()

if sys.platform != "win32":
    os.register_at_fork(after_in_child=_locks.clear)  # Their holders are gone.


def on_compile(callback: Callable[[Sequence[str]], object] | None) -> None:
    """Have `callback(parts)` called before those parts are compiled."""
    global _announce
    _announce = callback


def is_loaded(part: str) -> bool:
    return part in _linked


def cached_in(part: str) -> Path | None:
    """The folder that holds a part's machine code, if any does."""
    path, code = cache.find(_file_name(part))
    return path.parent if path and code else None


def load(*parts: str) -> None:
    """Make these parts ready to call. Those that the cache lacks are compiled side by side."""
    missing = [part for part in parts if not is_loaded(part) and not _link(part, may_compile=False)]
    if not missing:
        return
    from gyges_engine.kernel.jit.compiling import side_by_side

    if _announce is not None:
        _announce(missing)
    side_by_side(lambda part: _link(part, may_compile=True), missing)


def _file_name(part: str) -> str:
    """A part outside the kernel, such as a test's, is not covered by the build's name."""
    name = part.rpartition(".")[2]
    if part.startswith("gyges_engine.kernel."):
        return name
    return f"{name}-{source_hash(Path(str(import_module(part).__file__)).read_bytes()).hex()}"


def _link(part: str, *, may_compile: bool) -> bool:
    path, code = cache.find(_file_name(part))
    if not (code or may_compile):
        return False
    with _locks.setdefault(part, threading.Lock()):
        if is_loaded(part):
            return True
        try:
            if not code:
                from gyges_engine.kernel.jit.compiling import compile_once

                code = compile_once(part, path)
            import_module(part)
        finally:
            # After an upgrade, new machine code would meet the structures imported before.
            if cache.is_outdated():
                raise OSError("gyges_engine has changed since this program began: start it again")
        _linked[part] = _new_engine(code)
    return True


def _new_engine(code: bytes) -> Any:
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol(BAD_INDEX, ctypes.cast(_BAD_INDEX_CALLBACK, ctypes.c_void_p).value)
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def symbol(entry: Callable[..., Any]) -> str:
    return f"gyges_entry_{entry.__name__}"


def bind(entry: Callable[..., Any]) -> Callable[..., Any]:
    """The machine code of an entry, as a function that converts its arguments."""
    from gyges_engine.kernel.jit.target import CHECKED

    load(entry.__module__)
    *arguments, result = map(ctype_of, entry.__annotations__.values())
    passed = [ctypes.POINTER(each) if issubclass(each, Struct) else each for each in arguments]
    address = _linked[entry.__module__].get_function_address(symbol(entry))
    native: Any = ctypes.CFUNCTYPE(result, *passed)(address)
    if CHECKED:
        native.errcheck = _raise_bad_index
    return cast(Callable[..., Any], native)


def _note_bad_index(function: bytes, index: int, count: int, length: int) -> None:
    place = index if count == 1 else f"{index}:{index + count}"
    _fault.message = f"{function.decode()} used [{place}] of an array of {length} items"


_BAD_INDEX_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, *[ctypes.c_int64] * 3)(
    _note_bad_index
)


def _raise_bad_index(result: Any, *_: object) -> Any:
    if message := vars(_fault).pop("message", None):
        raise IndexError(message)
    return result

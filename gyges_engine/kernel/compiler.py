"""The four ways in which a function becomes machine code.

`entry` is called from Python, compiled at import and cached. `helper` and `inline` are called
from compiled code alone, and take whatever types they are given, so one source can serve both a
bitboard and a vector of them. `primitive` is written directly in LLVM's instructions.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer, infer_global, signature
from numpy.typing import NDArray

from gyges_engine.kernel.loader import build_folder

F = TypeVar("F", bound=Callable[..., Any])

# The arrays that an entry may take. All are contiguous.
Bytes = Annotated[NDArray[np.uint8], types.uint8[::1]]
Int32s = Annotated[NDArray[np.int32], types.int32[::1]]
Int64s = Annotated[NDArray[np.int64], types.int64[::1]]
Float32s = Annotated[NDArray[np.float32], types.float32[::1]]

_PLAIN_TYPES = {
    int: types.int64,
    bool: types.boolean,
    float: types.float64,
    bytes: numba.typeof(b""),
    type(None): types.void,
}

_ERROR_MODEL = "numpy"
"""It spares each division a test for zero."""
_OPTIONS = {"cache": True, "nogil": True, "no_cfunc_wrapper": True, "error_model": _ERROR_MODEL}


def entry(function: F) -> F:
    """Compile now, for the annotated types. The function runs without the GIL, and may recurse."""
    hints = get_type_hints(function, include_extras=True)
    result = _numba_type(hints.pop("return"))
    typed = result(*map(_numba_type, hints.values()))
    # The setting is global, and the program that imports us may use Numba too.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(build_folder(function.__module__))
    try:
        return cast(F, numba.njit(typed, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def _numba_type(hint: Any) -> Any:
    if hasattr(hint, "__metadata__"):
        return hint.__metadata__[0]
    return _PLAIN_TYPES.get(hint) or hint._numba_type_


def helper(function: F) -> F:
    return _linked(function, forceinline=False)


def inline(function: F) -> F:
    """LLVM does the inlining, which compiles far sooner than Numba's `inline="always"`."""
    return _linked(function, forceinline=True)


class _Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    """Code that only runs as part of an entry, which optimises and assembles all that it calls.

    Numba would also do both for each function, with its callees: half of the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _linked(function: F, *, forceinline: bool) -> F:
    @functools.cache
    def compiled(*kinds: Any) -> Any:
        flags, target = Flags(), cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.no_rewrites, flags.error_model, flags.forceinline = True, _ERROR_MODEL, forceinline
        library = _Unbuilt(target.codegen(), function.__qualname__)
        typing = cpu_target.typing_context
        return compile_extra(typing, target, function, kinds, None, flags, {}, library)

    @primitive(lambda *kinds: compiled(*kinds).signature.return_type, implements=function)
    def call_it(call: Call, *values: Any) -> Any:
        result = compiled(*call.signature.args)
        call.context.add_linking_libs([result.library])
        return call.context.call_internal(call.builder, result.fndesc, call.signature, values)

    return function


class Call(NamedTuple):
    """The place where a primitive is used."""

    context: Any
    builder: Any
    signature: Any


def primitive(
    typer: Callable[..., Any], implements: object = None, on: tuple[Any, ...] | None = None
) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Decorate `emit(call, *values)`, which writes the instructions for one use.

    `typer` maps the arguments' types to the result's, or to None if they do not fit. To extend an
    operator, name it in `implements`, and the classes of its operands in `on`.
    """

    def register(emit: Callable[..., Any]) -> Callable[..., int]:
        function = implements or emit

        def generic(_: object, arguments: tuple[Any, ...], keywords: object) -> Any:
            fits = on is None or (len(on) == len(arguments) and all(map(isinstance, arguments, on)))
            result = typer(*arguments) if fits else None
            return None if result is None else signature(result, *arguments)

        def lower(context: Any, builder: Any, typed: Any, values: list[Any]) -> Any:
            value = emit(Call(context, builder, typed), *values)
            return context.get_dummy_value() if typed.return_type == types.void else value

        template = type(emit.__name__, (AbstractTemplate,), {"key": function, "generic": generic})
        infer_global(function, types.Function(infer(template)))
        lower_builtin(function, *(on or [types.VarArg(types.Any)]))(lower)
        return emit

    return register

"""From Python functions to LLVM modules, through Numba's front end alone.

Numba would optimise and assemble each function with its callees, and again for each caller. Here
each is only translated, once for each set of argument types.
"""

import functools
from collections.abc import Callable
from copy import copy
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target

from gyges_engine.kernel.jit.compiler.lowering import Call, implements
from gyges_engine.kernel.jit.compiler.structs import value_type
from gyges_engine.kernel.jit.decorators import FUNCTIONS, Kind
from gyges_engine.kernel.jit.structs import ctype_of
from gyges_engine.kernel.jit.target import IS_WASM, TRIPLE

Function = Callable[..., Any]

CONTEXT = cpu_target.target_context


def _wasm_codegen() -> Any:
    """Numba knows only its host, but what it writes is portable until LLVM optimises it."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    codegen = copy(CONTEXT.codegen())
    codegen._tm = binding.Target.from_triple(TRIPLE).create_target_machine(
        features="+simd128,+bulk-memory", opt=3, reloc="pic", codemodel="default"
    )
    codegen._data_layout = str(codegen._tm.target_data)
    return codegen


CODEGEN = _wasm_codegen() if IS_WASM else CONTEXT.codegen()


class Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    """A library that is neither optimised nor assembled, but only linked into a part."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


libraries: list[Unbuilt] = []
"""A library for each function that has been translated."""
called: list[Function] = []
"""The recursive functions that those call. `define` must be run for each."""


@functools.cache
def translate(function: Function, arguments: tuple[Any, ...], result: Any = None) -> Any:
    flags = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model = "numpy"  # It spares each division a test for zero.
    flags.forceinline = FUNCTIONS[function] is Kind.INLINE
    library, typing = Unbuilt(CODEGEN, function.__qualname__), cpu_target.typing_context
    translated = compile_extra(typing, CONTEXT, function, arguments, result, flags, {}, library)
    libraries.append(library)
    return translated


def annotated_signature(function: Function) -> Any:
    *arguments, result = (value_type(ctype_of(hint)) for hint in function.__annotations__.values())
    return result(*arguments)


def declare(module: Any, function: Function) -> Any:
    """Declare a recursive function, under a name that is known before it is translated."""
    typed = annotated_signature(function)
    kind = CONTEXT.call_conv.get_function_type(typed.return_type, typed.args)
    return cgutils.get_or_insert_function(
        module, kind, f"{function.__module__}.{function.__name__}"
    )


def define(module: Any, function: Function) -> None:
    """Make the name that `declare` gave lead to the translated function."""
    typed, alias = annotated_signature(function), declare(module, function)
    real = CONTEXT.declare_function(
        module, translate(function, typed.args, typed.return_type).fndesc
    )
    alias.attributes.add("alwaysinline")
    builder = ir.IRBuilder(alias.append_basic_block())
    builder.ret(builder.call(real, alias.args))


def allow_calls(function: Function) -> None:
    def call_by_types(call: Call, *values: Any) -> Any:
        described = translate(function, call.signature.args).fndesc
        return call.context.call_internal(call.builder, described, call.signature, values)

    def call_by_name(call: Call, *values: Any) -> Any:
        if function not in called:
            called.append(function)
        convention, builder, typed = call.context.call_conv, call.builder, call.signature
        callee = declare(builder.module, function)
        status, value = convention.call_function(
            builder, callee, typed.return_type, typed.args, values
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    def result_type(*arguments: Any) -> Any:
        return translate(function, arguments).signature.return_type

    if FUNCTIONS[function] is Kind.RECURSIVE:
        implements(function, lambda *_: annotated_signature(function))(call_by_name)
    else:
        implements(function, result_type)(call_by_types)

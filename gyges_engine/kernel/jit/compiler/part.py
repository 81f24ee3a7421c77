"""One part as an object file: a C function for each entry, and all that they call."""

import ctypes
from importlib import import_module
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock

from gyges_engine.kernel.jit.compiler import functions, intrinsics, vectors  # noqa: F401
from gyges_engine.kernel.jit.compiler.functions import CODEGEN, CONTEXT, Function, Unbuilt
from gyges_engine.kernel.jit.compiler.lowering import ADDRESS, Call
from gyges_engine.kernel.jit.compiler.structs import allow_on_stack, read, value_type
from gyges_engine.kernel.jit.decorators import FUNCTIONS, Kind
from gyges_engine.kernel.jit.loader import BAD_INDEX, symbol
from gyges_engine.kernel.jit.structs import STACK_TYPES, ctype_of
from gyges_engine.kernel.jit.target import TRIPLE


class _Whole(Unbuilt):
    """A whole program: only its entries are seen from outside, so LLVM may reshape the rest."""

    entries: frozenset[str]

    def _optimize_final_module(self) -> None:
        module = self._final_module
        module.triple = TRIPLE
        for each in *module.functions, *module.global_variables:
            if not each.is_declaration and each.name not in self.entries:
                each.linkage = "internal"
        JITCodeLibrary._optimize_final_module(self)


def compile_part(part: str) -> bytes:
    library = link_part(part)
    return bytes(library.codegen._tm.emit_object(library._final_module))


def link_part(part: str) -> Any:
    """Numba's library, with the optimised LLVM module. A process can call this only once."""
    import_module(part)
    for ctype in dict.fromkeys(STACK_TYPES):  # Equal types of array are one object.
        allow_on_stack(ctype)
    for function, kind in FUNCTIONS.items():
        if kind is not Kind.ENTRY:
            functions.allow_calls(function)
    entries = [f for f, kind in FUNCTIONS.items() if kind is Kind.ENTRY and f.__module__ == part]

    with global_compiler_lock:
        whole = _Whole(CODEGEN, part)
        whole.entries = frozenset(map(symbol, entries))
        module = whole.create_ir_module(part)
        for entry in entries:
            _export(module, entry)
        for function in functions.called:  # The list grows meanwhile.
            functions.define(module, function)
        whole.add_ir_module(module)
        for library in functions.libraries:
            library.finalize()
            whole._final_module.link_in(library._final_module)
        whole.finalize()
    _check_self_contained(whole._final_module)
    return whole


def _is_by_reference(ctype: Any) -> bool:
    return issubclass(ctype, ctypes.Structure)


def _c_type(ctype: Any) -> Any:
    if ctype is None:
        return ir.VoidType()
    return ADDRESS if _is_by_reference(ctype) else CONTEXT.get_argument_type(value_type(ctype))


def _export(module: Any, entry: Function) -> None:
    """Write the C function that `loader.bind` calls."""
    *passed, result = map(ctype_of, entry.__annotations__.values())
    kind = ir.FunctionType(_c_type(result), map(_c_type, passed))
    exported, typed = ir.Function(module, kind, symbol(entry)), functions.annotated_signature(entry)
    builder = ir.IRBuilder(exported.append_basic_block())
    call = Call(CONTEXT, builder, typed)
    values = [
        read(call, ctype, given)
        if _is_by_reference(ctype)
        else CONTEXT.get_argument_value(builder, value_type(ctype), given)
        for ctype, given in zip(passed, exported.args, strict=True)
    ]
    described = functions.translate(entry, typed.args, typed.return_type).fndesc
    _, value = CONTEXT.call_internal_no_propagate(builder, described, typed, values)
    if typed.return_type == types.void:
        builder.ret_void()
    else:
        builder.ret(CONTEXT.get_value_as_argument(builder, typed.return_type, value))


def _check_self_contained(module: Any) -> None:
    """A call into Numba's run-time library, as for a list, would abort whoever loads the code."""
    for each in *module.functions, *module.global_variables:
        if each.is_declaration and not each.name.startswith(("llvm.", BAD_INDEX)):
            raise TypeError(f"the kernel must not use {each.name}")

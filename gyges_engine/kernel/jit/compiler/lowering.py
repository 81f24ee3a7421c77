"""Teaching Numba a function that is written directly in LLVM's instructions."""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, Signature, infer, infer_global, signature

I1, I8, I32, I64 = map(ir.IntType, (1, 8, 32, 64))
ADDRESS = I8.as_pointer()

Emitter = Callable[..., Any]


class Call(NamedTuple):
    """The place where a function is used."""

    context: Any
    builder: Any
    signature: Any


def implements(
    function: object, typer: Callable[..., Any], on: tuple[Any, ...] | None = None
) -> Callable[[Emitter], Emitter]:
    """Decorate `emit(call, *values)`, which writes the instructions for one use of `function`.

    `typer` maps the arguments' types to the result's, to a whole signature, or to None if they do
    not fit. For an operator, `on` gives the classes of its operands.
    """

    def register(emit: Emitter) -> Emitter:
        def generic(_: object, arguments: tuple[Any, ...], keywords: object) -> Any:
            fits = on is None or (len(on) == len(arguments) and all(map(isinstance, arguments, on)))
            result = typer(*arguments) if fits else None
            if result is None or isinstance(result, Signature):
                return result
            return signature(result, *arguments)

        def lower(context: Any, builder: Any, typed: Any, values: list[Any]) -> Any:
            value = emit(Call(context, builder, typed), *values)
            return context.get_dummy_value() if typed.return_type == types.void else value

        template = type(emit.__name__, (AbstractTemplate,), {"key": function, "generic": generic})
        infer_global(function, types.Function(infer(template)))
        lower_builtin(function, *(on or [types.VarArg(types.Any)]))(lower)
        return emit

    return register


def call_symbol(call: Call, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(call.builder.module, kind, name)
    return call.builder.call(function, values)


def llvm(call: Call, name: str, result: Any, *values: Any) -> Any:
    """Call the LLVM intrinsic of that name, as overloaded on the type of its first operand."""
    operand = values[0].type
    if isinstance(operand, ir.VectorType):
        suffix = f"v{operand.count}{operand.element.intrinsic_name}"
    else:
        suffix = operand.intrinsic_name
    return call_symbol(call, f"llvm.{name}.{suffix}", result, *values)

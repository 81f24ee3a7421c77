"""A program written against a release keeps working. data/released-names.txt lists its names."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from gyges_engine import textfile

NAMES = Path(__file__).parent / "data" / "released-names.txt"


def released():
    modules = {}
    for _, line in textfile.read_lines(NAMES):
        if line.startswith("["):
            entries = modules[line.strip("[]")] = []
        else:
            entries.append(line)
    return modules


def positional_names(parameters):
    return [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]


def broken_call(function, parameters):
    """Why some call that `parameters` allowed no longer works, or None."""
    old = inspect.signature(eval(f"lambda {parameters}: None")).parameters.values()
    new = inspect.signature(function)
    positional = positional_names(old)
    if positional_names(new.parameters.values())[: len(positional)] != positional:
        return f"its positional parameters must begin with {positional}"
    try:
        new.bind(**{p.name: None for p in old})
        new.bind(**{p.name: None for p in old if p.default is p.empty})
    except TypeError as error:
        return str(error)
    return None


def fault(module, entry):
    path, bracket, parameters = entry.removesuffix(")").partition("(")
    *owners, name = path.split(".")
    owner = reduce(getattr, owners, module)
    if not hasattr(owner, name):
        # A dataclass's field without a default exists only on instances.
        return None if name in getattr(owner, "__dataclass_fields__", ()) else "it is gone"
    if owner is module and name not in getattr(module, "__all__", [name]):
        return "it is not in __all__"
    return broken_call(getattr(owner, name), parameters) if bracket else None


@pytest.mark.parametrize(("name", "entries"), released().items(), ids=released())
def test_released_names_and_parameters_remain(name, entries):
    module = import_module(name)
    assert {entry: why for entry in entries if (why := fault(module, entry))} == {}


@pytest.mark.parametrize(
    ("function", "compatible"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, c=2, *, new=3: None, True),
        (lambda x, b=1, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b, *, c=2: None, False),
        (lambda a, b=1: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
    ],
)
def test_a_changed_signature_is_noticed(function, compatible):
    assert (broken_call(function, "a, b=..., *, c=...") is None) == compatible

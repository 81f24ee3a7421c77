"""The wording of what is wrong with outside data, and which programs import the validator."""

import subprocess
import sys
from dataclasses import dataclass
from functools import reduce
from typing import Annotated

import pytest
from pydantic import ConfigDict

from gyges_engine import GygesError, LimitError
from gyges_engine.validation import Finite, between, expecting, one_of, validate


@dataclass
class Inner:
    size: Finite

    def __post_init__(self):
        if self.size == 13:
            raise LimitError("its own words")


@dataclass
class Outer:
    __pydantic_config__ = ConfigDict(extra="forbid")

    inner: list[Inner]
    rate: Annotated[Finite, between(0, 1000)] = 0
    words: Annotated[list[Annotated[str, one_of("a", "b")]], expecting("a list")] = ()


def test_good_data_becomes_its_class():
    assert validate(Outer, {"inner": [{"size": 1}], "words": ["b"]}) == Outer([Inner(1)], 0, ["b"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"inner": [{}]}, "'size' is missing"),
        ({"a\nb": 1}, r"'a\nb' is unknown"),
        ({"inner": [{"size": "1"}]}, "size cannot be '1'"),
        ({"inner": [{"size": True}]}, "size cannot be 'True'"),
        ({"inner": [{"size": 13}]}, "its own words"),
        ({"rate": float("nan")}, "rate must be a number from 0 to 1,000, not 'nan'"),
        ({"rate": None}, "rate must be a number from 0 to 1,000"),
        ({"words": "a"}, "words must be a list, not 'a'"),
        ({"words": ["c"]}, "words must be one of a, b, not \"['c']\""),
        (
            {"inner": reduce(lambda a, _: [a], range(5000), [])},
            "inner cannot be '[[[[[[[...]]]]]]]'",
        ),
    ],
)
def test_the_first_error_is_one_line_that_names_its_field(changes, message):
    with pytest.raises(GygesError) as raised:
        validate(Outer, {"inner": [], **changes})
    assert str(raised.value) == message


@pytest.mark.parametrize(
    ("program", "unwanted"),
    [("gyges_engine.protocol", b"pydantic"), ("gyges_engine moves", b"gyges_engine.validation")],
)
def test_the_engine_and_quick_commands_do_not_import_it(program, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", *program.split()]
    imports = subprocess.run(command, input=b"uci\n", capture_output=True, check=True).stderr
    assert b"gyges_engine.game" in imports
    assert unwanted not in imports

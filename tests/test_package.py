"""The package's names, which are imported when they are first used."""

import subprocess
import sys

import pytest

import gyges_engine


def output_of(script):
    """From a new interpreter, in which nothing is imported yet."""
    return subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()


@pytest.mark.parametrize(
    ("script", "needed", "spared"),
    [
        ("import gyges_engine", [], ["errors", "game", "kernel"]),
        ("from gyges_engine import Position", ["game"], ["engine", "solver"]),
        ("from gyges_engine.cli import app", ["game"], ["engine", "solver", "records"]),
    ],
)
def test_only_what_is_used_is_imported(script, needed, spared):
    loaded = output_of(f"{script}; import sys; print(*sys.modules)")
    assert [name for name in needed + spared if f"gyges_engine.{name}" in loaded] == needed


def test_a_plain_import_lists_and_gives_every_name():
    names = output_of("import gyges_engine as g; print(*(n for n in dir(g) if getattr(g, n)))")
    assert {name for name in names if name[0] != "_"} == set(gyges_engine.__all__)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="has no attribute 'Board'"):
        _ = gyges_engine.Board

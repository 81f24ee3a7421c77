"""Which releases of Numba pyproject.toml allows, platform by platform."""

from importlib.metadata import version
from pathlib import Path

import pytest
import tomli
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

PYPROJECT = tomli.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
RELEASES = ["0.60.0", "0.61.0", "0.62.1", "0.63.0", "0.68.1", "0.69.0"]


def allowed(name, **platform):
    specifiers = SpecifierSet()
    for requirement in map(Requirement, PYPROJECT["project"]["dependencies"]):
        marker = requirement.marker
        if requirement.name == name and (marker is None or marker.evaluate(platform)):
            specifiers &= requirement.specifier
    return specifiers


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [
        ("darwin", "x86_64", "0.62.1"),
        ("darwin", "arm64", "0.68.1"),
        ("linux", "x86_64", "0.68.1"),
        ("linux", "aarch64", "0.68.1"),
        ("win32", "AMD64", "0.68.1"),
    ],
)
def test_numba_stops_at_the_newest_release_that_is_tested_and_has_a_wheel(system, machine, newest):
    releases = list(
        allowed("numba", sys_platform=system, platform_machine=machine).filter(RELEASES)
    )
    assert (releases[0], releases[-1]) == ("0.61.0", newest)


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_the_compiler_under_test_is_declared(name):
    specifiers = allowed(name)
    assert specifiers and version(name) in specifiers

"""Packs modules as bytecode. It runs under Pyodide, since bytecode belongs to one Python.

Compiling from source would take seconds of every start, and most of the library is never used.
"""

import io
import json
import marshal
import tarfile
from importlib.util import MAGIC_NUMBER
from modulefinder import ModuleFinder
from opcode import opmap
from pathlib import Path
from types import CodeType
from typing import Any

ROOT = Path("/modules")
"""Every module that could be packed: the standard library, the package and the wheels."""
_HEADER = MAGIC_NUMBER + bytes(12)
"""Bytecode that has no source beside it needs no date."""


class _Finder(ModuleFinder):
    def scan_opcodes(self, co: CodeType) -> Any:
        """Most functions import nothing, and reading their instructions takes most of the time."""
        return super().scan_opcodes(co) if opmap["IMPORT_NAME"] in co.co_code[::2] else ()


def _bytecode(source: Path, name: Path) -> bytes:
    # Pyodide builds its classes from their docstrings. Nothing else needs any.
    level = 0 if name.parts[0] == "_pyodide" else 2
    code = compile(source.read_bytes(), str(name), "exec", dont_inherit=True, optimize=level)
    return _HEADER + marshal.dumps(code)


def _modules(roots: list[str], left_out: list[str]) -> list[Path]:
    finder = _Finder([str(ROOT)], excludes=left_out)
    for root in roots:
        finder.import_hook(root)
    files = (vars(module)["__file__"] for module in finder.modules.values())
    return [Path(file) for file in files if file]


def main(order: str) -> None:
    """`order` is JSON, from `Build.bundle`. The result is `bundle.tar`."""
    asked = json.loads(order)
    files = _modules(asked["roots"], asked["left_out"])
    files += [path for pattern in asked["data"] for path in ROOT.glob(pattern)]
    with tarfile.open(ROOT / "bundle.tar", "w", format=tarfile.USTAR_FORMAT) as tar:
        for path in sorted(set(files)):
            name, is_source = path.relative_to(ROOT), path.suffix == ".py"
            member = tarfile.TarInfo(f"{name}c" if is_source else str(name))
            if member.name not in asked["packed"]:
                content = _bytecode(path, name) if is_source else path.read_bytes()
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))

"""Packs modules as bytecode. It runs under Pyodide, since bytecode belongs to one Python.

Compiling from source would take seconds of every start, and most of the library is never used.
"""

import io
import json
import marshal
import tarfile
from importlib.util import MAGIC_NUMBER
from modulefinder import ModuleFinder
from pathlib import Path

ROOT = Path("/modules")
"""Every module that could be packed: the standard library, the package and the wheels."""
_HEADER = MAGIC_NUMBER + bytes(12)
"""Bytecode that has no source beside it needs no date."""


def _bytecode(source: Path, name: Path) -> bytes:
    # Pyodide builds its classes from their docstrings. Nothing else needs any.
    level = 0 if name.parts[0] == "_pyodide" else 2
    code = compile(source.read_bytes(), str(name), "exec", dont_inherit=True, optimize=level)
    return _HEADER + marshal.dumps(code)


def _modules(roots: list[str], left_out: list[str]) -> list[Path]:
    finder = ModuleFinder([str(ROOT)], excludes=left_out)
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
            name, content = path.relative_to(ROOT), path.read_bytes()
            if path.suffix == ".py":
                name, content = name.with_suffix(".pyc"), _bytecode(path, name)
            if str(name) not in asked["packed"]:
                member = tarfile.TarInfo(str(name))
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))

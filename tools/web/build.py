"""Write a folder for a static host, with the engine and the board. Run it with `make web`."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import board
import licences
from folder import CLONE, PYODIDE, Build

_SCRIPTS = CLONE / "gyges_engine" / "wasm"
_PARTS = "search", "proof", "rules", "perft", "replies"
_LINK = sys.executable, "-m", "ziglang", "wasm-ld", "-shared", "--experimental-pic", "-E"

_IMPORTED_FROM_C = (
    *("encodings.aliases", "encodings.ascii", "encodings.latin_1", "encodings.utf_8"),
    *("_pyodide", "_pyodide.docstring", "_pyodide._future_helper", "_pyodide.jsbind"),
    *("pyodide._state", "pyodide.webloop", "pyodide.code", "pyodide._package_loader"),
    *("ctypes._layout", "_pylong"),
)
_NOT_IN_THE_ENGINE = (
    *("gyges_engine.kernel.jit.compiling", "gyges_engine.protocol.client", "gyges_engine.solver"),
    *(
        f"gyges_engine.kernel.api.{part}"
        for part in ("batch", "gradients", "inputs", "selfplay", "timing")
    ),
    # Functions that the engine never calls import these.
    *("email", "importlib.metadata", "importlib.resources", "urllib", "tarfile", "pickle"),
    *("tracemalloc", "hashlib", "secrets"),
)
_DATA = "default.net", "setups.book", "proven-openings.txt", "positions.txt"


def compile_kernel(build: Build) -> None:
    """Make each part a side module, which is Emscripten's shared library."""
    os.environ.update(GYGES_TARGET="wasm", GYGES_CHECKED="0")  # The kernel reads these once.
    from gyges_engine.kernel.jit import cache, compiling

    def link(part: str) -> None:
        code = compiling.compile_once(f"gyges_engine.kernel.api.{part}", cache.find(part)[0])
        compiled = build.modules / "gyges_engine" / "kernel" / "api" / f"{part}.o"
        compiled.write_bytes(code)
        subprocess.run([*_LINK, compiled, "-o", compiled.with_suffix(".wasm")], check=True)

    print("Compiling the kernel for WebAssembly, unless the cache has it.", flush=True)
    compiling.in_parallel(link, _PARTS)


def add_pyodide(build: Build) -> str:
    """Pyodide insists on a standard library and on a list of packages. Both are empty here."""
    names = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"
    files = {name: (PYODIDE / name).read_bytes() for name in names}
    zipfile.ZipFile(library := io.BytesIO(), "w").close()
    files["python_stdlib.zip"] = library.getvalue()
    files["pyodide-lock.json"] = json.dumps({"info": build.python, "packages": {}}).encode()
    return build.publish("pyodide", files)


def add_engine(build: Build, pyodide: str) -> None:
    bundle = build.bundle(
        [*_IMPORTED_FROM_C, "gyges_engine.protocol.server"],
        data=["gyges_engine/kernel/api/*.wasm", *(f"gyges_engine/data/{name}" for name in _DATA)],
        left_out=_NOT_IN_THE_ENGINE,
    )
    starter = (_SCRIPTS / "python.mjs").read_bytes().replace(b"pyodide-HASH", pyodide.encode())
    build.engine = build.publish("engine", {"engine.bin": bundle, "python.mjs": starter})
    entry = (_SCRIPTS / "gyges-engine.mjs").read_bytes()
    build.write("gyges-engine.mjs", entry.replace(b"./python", f"./{build.engine}/python".encode()))


def main(folder: Path) -> None:
    """An earlier build stays whole until this one is."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "gyges-engine.mjs").exists():
        sys.exit(f"{folder} holds something else, which would be lost")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        build = Build(Path(scratch, "site"), Path(scratch, "modules"))
        compile_kernel(build)
        licences.add(build)
        pyodide = add_pyodide(build)
        add_engine(build, pyodide)
        board.add(build, pyodide)
        shutil.rmtree(folder, ignore_errors=True)
        build.folder.rename(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"{folder} is ready to publish: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The folder that is being built, and the means to add Python to it."""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

CLONE = Path(__file__).resolve().parents[2]
PYODIDE = CLONE / "node_modules" / "pyodide"
WHEELS = CLONE / "build" / "web-wheels"

_NEVER_USED = (
    # No browser can run these.
    *("multiprocessing", "concurrent.futures.process", "concurrent.interpreters", "webbrowser"),
    *("ftplib", "http.client", "http.server", "urllib.request", "pyodide.http", "xmlrpc"),
    # The standard library imports these only for its own tests, its prompt or its command lines.
    *("doctest", "unittest", "pdb", "pydoc", "_pyrepl", "rlcompleter", "pyodide.console"),
    *("getopt", "optparse", "pickletools", "plistlib", "py_compile", "xml"),
    # These stand in for modules that Pyodide has in C.
    *("_pydatetime", "_pyio"),
)


class Build:
    """`folder` is what will be published. `modules` is scratch space, laid out as `sys.path` is."""

    def __init__(self, folder: Path, modules: Path) -> None:
        self.folder, self.modules = folder, modules
        self.engine = ""
        """The name of the folder that holds `python.mjs`, once it is published."""
        self.python: dict[str, str] = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())[
            "info"
        ]
        self._packed: list[str] = []
        with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as library:
            library.extractall(modules)
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CLONE / "gyges_engine", modules / "gyges_engine", ignore=ignored)

    def write(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)

    def publish(self, prefix: str, files: Mapping[str, bytes]) -> str:
        """Write a subfolder that is named by its content, so that no cache can mix two versions."""
        digests = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
        subfolder = f"{prefix}-{hashlib.sha256(repr(digests).encode()).hexdigest()[:12]}"
        for name, content in files.items():
            self.write(f"{subfolder}/{name}", content)
        return subfolder

    def install(self, *requirements: str) -> None:
        """Make wheels, as `name==version`, available to `bundle`, and carry their licences."""
        for requirement in requirements:
            with zipfile.ZipFile(self._wheel(requirement)) as wheel:
                wheel.extractall(self.modules)
                texts = [name for name in wheel.namelist() if ".dist-info/licenses/" in name]
                if not texts:
                    sys.exit(f"{requirement} comes without its licence")
                licence = b"\n".join(map(wheel.read, texts))
            self.write(f"licences/{requirement.partition('==')[0]}.txt", licence)

    def _wheel(self, requirement: str) -> Path:
        abi = self.python["abi_version"]
        kept = WHEELS / abi / requirement
        if not any(kept.glob("*.whl")):
            pip = sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"
            target = (
                f"--platform=pyemscripten_{abi}_wasm32",
                f"--python-version={self.python['python']}",
            )
            subprocess.run([*pip, *target, "--no-deps", "--dest", kept, requirement], check=True)
        return next(kept.glob("*.whl"))

    def bundle(
        self, roots: Iterable[str], *, data: Iterable[str] = (), left_out: Iterable[str] = ()
    ) -> bytes:
        """A file for `startPython`: these modules and all that they import, even within functions.

        `data` has patterns of further files. What an earlier bundle holds is not packed again.
        """
        order = {
            "roots": [*roots],
            "data": [*data],
            "left_out": [*left_out, *_NEVER_USED],
            "packed": self._packed,
        }
        command = "node", Path(__file__).with_name("bundle.mjs"), self.modules
        subprocess.run(command, input=json.dumps(order).encode(), check=True)
        with tarfile.open(self.modules / "bundle.tar") as tar:
            self._packed += tar.getnames()
        return gzip.compress((self.modules / "bundle.tar").read_bytes(), mtime=0)

"""The Pythons that the package is tested in, each built in a folder of its own on x86 Linux.

micromamba fetches the interpreter from conda-forge, and uv fetches wheels for its platform.
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from forwarder import forwarding_dll

HERE = Path(__file__).resolve().parent
CLONE = HERE.parents[1]
PYPROJECT = CLONE / "pyproject.toml"


def require(program: str, package: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is missing: install {package}")


def call(*command: str | Path) -> None:
    if subprocess.call(command):
        sys.exit(f"this failed: {shlex.join(map(str, command))}")


def conda_create(prefix: Path, platform: str, *packages: str) -> None:
    micromamba = require("micromamba", "conda-forge's package micromamba")
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    call(micromamba, "create", *options, "--prefix", prefix, "--platform", platform, *packages)


class Environment:
    """An interpreter with the package's dependencies and its `web` extra, but not the package."""

    python_version = "3.12"
    conda_platform = "linux-64"
    conda_packages: tuple[str, ...] = ()
    wheel_platform = "x86_64-manylinux_2_28"
    uv_arguments: tuple[str, ...] = ()
    slowness = 1
    """Multiplies the time that an engine is allowed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.prefix = folder / "python"

    def refresh(self) -> None:
        """Build it, unless it was built here from the same pyproject.toml and the same recipe."""
        sources = (PYPROJECT, HERE / "environments.py", HERE / "forwarder.py")
        recipe = b"".join([bytes(self.prefix), *map(Path.read_bytes, sources)])
        # The stamp is written last, so a build that was interrupted is done again.
        stamp = self.prefix / f"built-{hashlib.sha256(recipe).hexdigest()[:16]}"
        if not stamp.exists():
            print(f"Building {self.prefix}", flush=True)
            shutil.rmtree(self.prefix, ignore_errors=True)
            self.build()
            stamp.touch()

    def build(self) -> None:
        python = f"python={self.python_version}"
        conda_create(self.prefix, self.conda_platform, python, *self.conda_packages)
        uv = self.folder.parent / "uv"
        if not (uv / "bin/uv").exists():
            conda_create(uv, "linux-64", "uv")
        call(
            uv / "bin/uv",
            *("pip", "install", "--quiet", "--only-binary", ":all:"),
            *("--python", sys.executable, "--target", str(self.site_packages())),
            *("--python-version", self.python_version, "--python-platform", self.wheel_platform),
            *("--requirements", str(PYPROJECT), "--extra", "web", *self.uv_arguments),
        )

    def run(self, *arguments: str) -> int:
        """Run its Python in the clone, on the clone's code. Returns the exit status."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "NUMBA_"))
        }
        env = inherited | self.variables()
        # Under Wine, Python cannot start if one of its standard streams is a file.
        with subprocess.Popen(
            [*self.python(), *arguments],
            cwd=CLONE,
            env=env,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout is not None
            while output := process.stdout.read(4096):
                sys.stdout.buffer.write(output)
                sys.stdout.buffer.flush()
        return process.returncode

    def variables(self) -> dict[str, str]:
        return {
            "PYTHONPATH": self.path(CLONE),
            "PYTHONNOUSERSITE": "1",
            "GYGES_CACHE_DIR": self.path(self.folder / "cache"),
        }

    def python(self) -> list[str]:
        return [str(self.prefix / "bin/python")]

    def site_packages(self) -> Path:
        return self.prefix / f"lib/python{self.python_version}/site-packages"

    def path(self, path: Path) -> str:
        """A path as its Python writes it."""
        return str(path)


class Oldest(Environment):
    """The oldest Python, and the lowest version of each dependency that pyproject.toml allows."""

    python_version = "3.10"
    uv_arguments = ("--resolution", "lowest-direct")


class Windows(Environment):
    """Python for 64-bit Windows, under Wine 8 or newer."""

    conda_platform = "win-64"
    wheel_platform = "x86_64-pc-windows-msvc"
    # NumPy 2 calls functions of the C runtime that Wine 8 lacks.
    uv_arguments = ("numpy<2",)
    slowness = 3

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._wine = require("wine", "Debian's packages wine and wine64")

    def build(self) -> None:
        super().build()
        # micromamba puts pip in lib, which Wine would confuse with the standard library's Lib.
        shutil.rmtree(self.prefix / "lib", ignore_errors=True)
        # Wine 8 cannot answer the queries of `platform`, which does without this module.
        (self.prefix / "DLLs/_wmi.pyd").unlink()
        # Extensions in Rust, such as pydantic's, take random bytes from a DLL that Wine 8 lacks.
        name = "bcryptprimitives.dll"
        dll = forwarding_dll(name, "ProcessPrng", "advapi32.SystemFunction036")
        (self.prefix / name).write_bytes(dll)

    def variables(self) -> dict[str, str]:
        return super().variables() | {
            "WINEPREFIX": str(self.folder / "wine"),
            "WINEDEBUG": "-all",
            # No offer to download Mono or Gecko, and no entries in the desktop's menus.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }

    def python(self) -> list[str]:
        return [self._wine, str(self.prefix / "python.exe")]

    def site_packages(self) -> Path:
        return self.prefix / "Lib/site-packages"

    def path(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\")


class Arm(Environment):
    """Python for 64-bit Arm Linux, on a Neoverse N1 that qemu emulates."""

    conda_platform = "linux-aarch64"
    conda_packages = ("sysroot_linux-aarch64=2.28",)
    wheel_platform = "aarch64-manylinux_2_28"
    slowness = 20

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._qemu = require("qemu-aarch64", "Debian's package qemu-user")

    def build(self) -> None:
        super().build()
        sysroot = self.prefix / "aarch64-conda-linux-gnu/sysroot"
        # Linux cannot start an Arm program by itself. With -0, this script is `sys.executable`,
        # so child processes are emulated too.
        qemu = shlex.join([self._qemu, "-cpu", "neoverse-n1", "-L", str(sysroot)])
        python = shlex.quote(str(self.prefix / "bin/python"))
        launcher = Path(*self.python())
        launcher.write_text(f'#!/bin/sh\nexec {qemu} -0 "$0" {python} "$@"\n', encoding="utf-8")
        launcher.chmod(0o755)

    def python(self) -> list[str]:
        return [str(self.prefix / "bin/emulated-python")]


ENVIRONMENTS = {"oldest": Oldest, "windows": Windows, "arm": Arm}

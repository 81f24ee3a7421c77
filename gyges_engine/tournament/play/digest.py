"""A digest of a running engine, which changes when it is rebuilt and not when it is moved.

It covers the program, its arguments and its options. A script, the Python modules that belong to
it, and files such as a network count by their contents. Files that the engine writes must not
count, so the name of a flag or an option decides whether its file does.
"""

import hashlib
import os.path
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

from gyges_engine.protocol import EngineProcess

_PYTHON = re.compile(r"(python|pypy|py)[0-9.]*w?(\.exe)?", re.IGNORECASE)
_SHELL = re.compile(r"((ba|da|k|z)?sh|cmd|powershell|pwsh|uvx?)(\.exe)?", re.IGNORECASE)
_INTERPRETER = re.compile(
    rf"{_PYTHON.pattern}|{_SHELL.pattern}"
    r"|(node|deno|bun|ruby|perl|php|lua|luajit|julia|java|mono|dotnet|wine)[0-9.]*(\.exe)?",
    re.IGNORECASE,
)
_INPUT_ARGUMENT = re.compile(
    r"^-\S*(net|nnue|eval|weight|model|book|conf|param)"
    r"|\.(net|nn|nnue|onnx|pt|pth|safetensors|book|toml|ini|cfg|yaml|py|js|jar|wasm|exe|so|dll)$",
    re.IGNORECASE,
)
_OUTPUT_OPTION = re.compile("log|debug|trace|output|save|learn|dump|hash", re.IGNORECASE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_NOT_SOURCE = re.compile(r"(^|/)(\.|__pycache__/)|(~|\.log)$")
_LAUNCHER = re.compile(r"from \S+ import \w+\s+if __name__ == .{0,200}sys\.exit\(", re.DOTALL)
_FIND_MODULES = """import importlib.util, os, sys
for spec in filter(None, map(importlib.util.find_spec, sys.argv[1:])):
    for path in spec.submodule_search_locations or [spec.origin]:
        print(os.fsencode(path).hex())"""


class _Launch(NamedTuple):
    """How a process was started."""

    program: Path
    arguments: Sequence[str]
    folder: Path
    environment: Mapping[str, str] | None = None


def digest_of(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


def engine_digest(
    engine: EngineProcess, arguments: Sequence[str], folder: Path, options: Mapping[str, str]
) -> str:
    """`engine` was started in `folder` with these arguments and options, and is ready."""
    folder = folder.absolute()
    words, files = _read_command(_Launch(Path(arguments[0]), arguments[1:], folder))
    for launch in _launches(engine.pid):
        files |= _read_command(launch)[1]
    given = {" ".join(name.split()).casefold(): value for name, value in options.items()}
    for name, option in sorted(engine.options.items()):
        value = given.get(name.casefold(), option.default or "")
        if not _OUTPUT_OPTION.search(name) and (file := _file(folder, value)):
            words.append(f"{name}={_contents(file)}")
        elif name.casefold() in given:
            words.append(f"{name}={value}")
    return digest_of([*words, *sorted(map(_contents, {file.resolve() for file in files}))])


def _launches(pid: int) -> Iterator[_Launch]:
    """The launch of a process as the system reports it, and of its children if it is a wrapper.

    These show the program behind a wrapper script, and the interpreter of a script.
    """
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(pid)
        name, *arguments = process.cmdline()
        folder, environment = Path(process.cwd()), process.environ()
        program: Path | str | None = None
        if _INTERPRETER.fullmatch(Path(name).name):
            # The path that was run, unlike `exe`, tells a virtual environment from its Python.
            program = _file(folder, name) or shutil.which(name, path=environment.get("PATH"))
        yield _Launch(Path(program or process.exe()), arguments, folder, environment)
        for child in process.children():
            # On Windows, pip's launcher is a program that has Python run the launcher itself.
            if _SHELL.fullmatch(Path(name).name) or process.exe() in child.cmdline()[1:]:
                yield from _launches(child.pid)


def _read_command(launch: _Launch) -> tuple[list[str], set[Path]]:
    """The arguments, with input files as their digests, and the files that hold the program."""
    is_python = _PYTHON.fullmatch(launch.program.name)
    awaits_script = bool(_INTERPRETER.fullmatch(launch.program.name))
    words, files = [], set() if awaits_script else {launch.program}
    for before, word in pairwise(["", *launch.arguments]):
        flag, value = word.split("=", 1) if re.match(r"-\S+=", word) else (before, word)
        file = _file(launch.folder, value)
        if awaits_script and is_python and before == "-m":
            files |= _locate({word.partition(".")[0]}, launch)
            awaits_script = False
        elif awaits_script and file:
            files |= _python_script(file.resolve(), launch) if is_python else {file}
            word, awaits_script = "", False
        elif file and (_INPUT_ARGUMENT.match(flag) or _INPUT_ARGUMENT.search(file.name)):
            word = word.removesuffix(value) + _contents(file)
        words.append(word)
    return words, files


def _python_script(script: Path, launch: _Launch) -> set[Path]:
    """A script and the modules that it imports, without the libraries that pip has installed.

    If the script is only the launcher that pip writes for a package, that package is the engine.
    """
    files, elsewhere, waiting = set(), set(), [script]
    while waiting:
        if (file := waiting.pop()) not in files:
            files.add(file)
            for name in _imports(file):
                beside = [*script.parent.glob(f"{name}.py"), *script.parent.glob(f"{name}/**/*.py")]
                waiting += beside
                elsewhere |= set() if beside else {name} - sys.stdlib_module_names
    located = _locate(elsewhere, launch._replace(folder=script.parent))
    if script.suffix != ".py" and _LAUNCHER.search(script.read_text("latin-1")):
        return located or files
    return files | {path for path in located if not path.parent.match("*-packages")}


def _imports(file: Path) -> set[str]:
    """The top-level modules that a Python file imports."""
    statements = _IMPORT.findall(file.read_text("latin-1"))
    modules = (module for first, listed in statements for module in (first or listed).split(","))
    return {name[0] for module in modules if (name := re.search(r"\w+", module))}


def _locate(modules: set[str], launch: _Launch) -> set[Path]:
    """The files and package folders from which the launch's Python imports these modules."""
    if not modules:
        return set()
    answer = subprocess.run(
        [str(launch.program), "-c", _FIND_MODULES, *modules],
        cwd=launch.folder,
        env=launch.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    lines = re.findall(r"^[0-9a-f]+(?=\r?$)", answer.stdout.decode("latin-1"), re.MULTILINE)
    return {launch.folder / os.fsdecode(bytes.fromhex(line)) for line in lines}


def _file(folder: Path, name: str) -> Path | None:
    path = folder / os.path.expanduser(name)  # noqa: PTH111 - Path's raises for an unknown user.
    return path if os.path.isfile(path) else None  # noqa: PTH113 - Path's raises for a long name.


def _contents(path: Path) -> str:
    """The digest of a file, or of a package's source and data."""
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*")}
        names = sorted(name for name in files if not _NOT_SOURCE.search(name))
        return digest_of((name, _contents(files[name])) for name in names if files[name].is_file())
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    except PermissionError:  # A program may be executable and yet not readable.
        return f"{path.stat().st_size} bytes at {path.stat().st_mtime}"
    except FileNotFoundError:  # A frozen module has no file, and a temporary one may be gone.
        return ""
    return digest.hexdigest()

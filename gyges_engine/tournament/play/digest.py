"""A digest of a running engine, which changes when it is rebuilt and not when it is moved.

It covers the program, its arguments and its options. A script, the Python modules that belong to
it, and files such as a network count by their contents. Files that the engine writes must not
count, since they change by themselves, so a file's part is judged by the name that introduces it.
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

import psutil

from gyges_engine.protocol.client import EngineProcess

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
_LAUNCHER_LINES = 20
_FIND_MODULES = """import importlib.util, sys
for spec in filter(None, map(importlib.util.find_spec, sys.argv[1:])):
    for path in spec.submodule_search_locations or [spec.origin]:
        print(path.encode("utf-8", "surrogatepass").hex())"""


def digest_of(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


def engine_digest(
    engine: EngineProcess, arguments: Sequence[str], folder: Path, options: Mapping[str, str]
) -> str:
    """`engine` was started in `folder` with these arguments and options, and is ready."""
    folder = folder.absolute()
    words, files = _read_command(arguments, folder)
    for command, running_in in _launched(engine.pid):
        files |= _read_command(command, running_in)[1]
    given = {" ".join(name.split()).casefold(): value for name, value in options.items()}
    for name, option in sorted(engine.options.items()):
        value = given.get(name.casefold(), option.default or "")
        if not _OUTPUT_OPTION.search(name) and (file := _file(folder, value)):
            words.append(f"{name}={_contents(file)}")
        elif name.casefold() in given:
            words.append(f"{name}={value}")
    return digest_of([*words, *sorted(map(_contents, {file.resolve() for file in files}))])


def _launched(pid: int) -> Iterator[tuple[list[str], Path]]:
    """The command and folder of a process, and of those that it started if it is a shell.

    They show the program behind a wrapper script, and the interpreter of a script.
    """
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if command := process.cmdline():
            # The path of a virtual environment's Python tells where its packages are.
            program = command[0] if Path(command[0]).is_absolute() else _program(process)
            yield [program, *command[1:]], Path(process.cwd())
            if _SHELL.fullmatch(Path(program).name):
                for child in process.children():
                    yield from _launched(child.pid)


def _program(process: psutil.Process) -> str:
    name = process.cmdline()[0]
    if not _INTERPRETER.fullmatch(Path(name).name):
        return process.exe()
    beside = _file(Path(process.cwd()), name)
    return str(beside or shutil.which(name, path=process.environ().get("PATH")) or process.exe())


def _read_command(arguments: Sequence[str], folder: Path) -> tuple[list[str], set[Path]]:
    """The arguments, with input files as their digests, and the files that hold the program."""
    program = Path(arguments[0])
    is_python = _PYTHON.fullmatch(program.name)
    lacks_script = bool(_INTERPRETER.fullmatch(program.name))
    words, files = [], set() if lacks_script else {program}
    for before, word in pairwise(["", *arguments[1:]]):
        flag, value = word.split("=", 1) if re.match(r"-\S+=", word) else (before, word)
        file = _file(folder, value)
        if lacks_script and is_python and before == "-m":
            files |= _installed(program, [word.partition(".")[0]], folder)
            lacks_script = False
        elif lacks_script and file:
            files |= _python_script(program, file) if is_python else {file}
            word, lacks_script = "", False
        elif file and (_INPUT_ARGUMENT.match(flag) or _INPUT_ARGUMENT.search(file.name)):
            word = word.removesuffix(value) + _contents(file)
        words.append(word)
    return words, files


def _python_script(python: Path, script: Path) -> set[Path]:
    """A script with the modules beside it that it imports, or pip's launcher with its package."""
    if script.suffix not in (".py", ".pyw"):
        imported = _imports(script) - sys.stdlib_module_names
        if b"sys.exit(" in (text := script.read_bytes()) and text.count(b"\n") < _LAUNCHER_LINES:
            return _installed(python, sorted(imported), script.parent) or {script}
    found, waiting = set(), [script.resolve()]
    home = waiting[0].parent
    while waiting:
        if (file := waiting.pop()) not in found and file.is_file():
            found.add(file)
            for name in _imports(file):
                waiting += [home / f"{name}.py", *(home / name).rglob("*.py")]
    return found


def _imports(file: Path) -> set[str]:
    """The top-level modules that a Python file imports."""
    statements = _IMPORT.findall(file.read_text(encoding="utf-8", errors="replace"))
    modules = (module for first, listed in statements for module in (first or listed).split(","))
    return {name[0] for module in modules if (name := re.search(r"\w+", module))}


def _installed(python: Path, modules: Sequence[str], folder: Path) -> set[Path]:
    """The files and package folders from which that interpreter would import these modules."""
    command = [str(python), "-c", _FIND_MODULES, *modules]
    found = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    lines = re.findall("^[0-9a-f]+(?=\r?$)", found.stdout.decode("latin-1"), re.MULTILINE)
    return {folder / bytes.fromhex(line).decode("utf-8", "surrogatepass") for line in lines}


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
    return digest.hexdigest()

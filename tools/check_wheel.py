"""Check that the package runs when installed elsewhere: from a wheel, and from a git URL.

Both go into a new virtual environment outside the clone, which is read-only while they run. The
git install is of the last commit, and has the `web` extra. Run it with `make wheel-check`.
"""

import json
import os
import stat
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

CLONE = Path(__file__).resolve().parents[1]
# An older pip refuses a named requirement whose URL has no host.
GIT_URL = CLONE.as_uri().replace("file:///", "git+file://localhost/")
PACKAGE = "gyges_engine"
TIMEOUT_SECONDS = 600
WIN_IN_THREE = "000000/000000/310200/221110/003200/030300 s"


def run(
    *command: str | Path, cwd: Path = CLONE, env: dict[str, str] | None = None, stdin: str = ""
) -> str:
    """The output of a command that must succeed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}: expected {expected!r}, found {found!r}")


class Installation:
    """A virtual environment, and a user who has nothing else of the project."""

    def __init__(self, folder: Path, cache: Path) -> None:
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        self._folder = folder
        self._scripts = folder / ("Scripts" if os.name == "nt" else "bin")
        self._env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self._env["GYGES_CACHE_DIR"] = str(cache)

    def run(self, program: str, *arguments: str, stdin: str = "") -> str:
        return run(
            self._scripts / program, *arguments, cwd=self._folder, env=self._env, stdin=stdin
        )

    def install(self, source: str) -> None:
        self.run("python", "-m", "pip", "uninstall", "--yes", PACKAGE)
        self.run("python", "-m", "pip", "install", source)

    def lacks(self, files: str) -> list[str]:
        """Which of these files, listed by git, were not installed."""
        where = self.run("python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
        return [name for name in files.splitlines() if not Path(where.strip(), name).is_file()]

    @contextmanager
    def read_only(self) -> Iterator[None]:
        """Forbid writing, and check that nothing was written: the superuser cannot be forbidden."""
        before = self._contents()
        modes = {path: path.stat().st_mode for path in before}
        for path, mode in modes.items():
            path.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        try:
            yield
        finally:
            for path, mode in modes.items():
                path.chmod(mode)
        written = [path for path, time in self._contents().items() if before.get(path) != time]
        expect("files written to the installation", written, [])

    def _contents(self) -> dict[Path, int]:
        paths = [self._folder, *self._folder.rglob("*")]
        return {path: path.stat().st_mtime_ns for path in paths if not path.is_symlink()}


def check_programs(user: Installation) -> None:
    expect("the number of moves", len(user.run("gyges", "moves").splitlines()), 224)
    analysis = json.loads(user.run("gyges", "analyse", WIN_IN_THREE, "--depth", "3", "--json"))
    expect("the score", analysis["score"], {"win": 3})
    replies = user.run("gyges_engine", stdin="uci\nisready\nposition standard\ngo depth 2\n")
    answers = [line.split()[0] for line in replies.splitlines()]
    answers = [word for word in answers if word not in ("id", "option", "info")]
    expect("the engine's answers", answers, ["uciok", "readyok", "bestmove"])


def check_every_command_loads(user: Installation) -> None:
    """This finds a command that imports a library which only the `dev` extra installs."""
    script = "from gyges_engine.cli.app import COMMANDS; print(*COMMANDS)"
    for command in user.run("python", "-c", script).split():
        user.run("gyges", command, "--help")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(sys.executable, "-m", "build", "--outdir", scratch / "dist")
        (wheel,) = (scratch / "dist").glob("*.whl")
        sources = {
            str(wheel): run("git", "ls-files", PACKAGE),
            f"{PACKAGE}[web] @ {GIT_URL}": run(
                "git", "ls-tree", "-r", "--name-only", "HEAD", PACKAGE
            ),
        }
        cache = Path(os.environ.get("GYGES_CACHE_DIR") or scratch / "cache").resolve()
        user = Installation(scratch / "Gygès here", cache)
        for source, files in sources.items():
            started = perf_counter()
            user.install(source)
            expect("files left out of the package", user.lacks(files), [])
            with user.read_only():
                check_programs(user)
                if source == str(wheel):
                    check_every_command_loads(user)
                else:
                    user.run("python", str(CLONE / "tools/platforms/check.py"), "--only", "serve")
            print(f"{source} installs and runs ({perf_counter() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()

import os
import sys

import fake_engine
import pytest

from gyges_engine.protocol import EngineProcess, EngineStartError, split_command

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses a shell script")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("engine  --depth 3", ["engine", "--depth", "3"]),
        (r"C:\engines\new\tal.exe -x", [r"C:\engines\new\tal.exe", "-x"]),
        (r'"C:\Program Files\e.exe" "C:\a b\"', [r"C:\Program Files\e.exe", "C:\\a b\\"]),
        (r"\\server\share\e.exe", [r"\\server\share\e.exe"]),
        (r"C:\Users\O'Brien\e.exe", [r"C:\Users\O'Brien\e.exe"]),
        ("'a b/e' --name='x y' ''", ["a b/e", "--name=x y", ""]),
        ("e #1 $HOME; `ls` *", ["e", "#1", "$HOME;", "`ls`", "*"]),
    ],
)
def test_a_command_is_split_without_a_shell(text, words):
    assert split_command(text) == words


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-engine --flag", "cannot start no-such-engine: no such program"),
        ("  ", "the engine command is empty"),
        ([], "the engine command is empty"),
        ('"unclosed', "a quote is not closed"),
        ("nul\0byte", "no such program"),
        ("x" * 5000, "no such program"),
        ("~nobody-at-all/engine", "no such program"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_command_that_cannot_run_is_named(command, cause):
    with pytest.raises(EngineStartError, match=cause):
        EngineProcess(command)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(EngineStartError, match=r"folder does not exist: .*gone"):
        EngineProcess(fake_engine.command(), cwd=tmp_path / "gone")


def install(folder):
    """A program that runs the fake engine under the name of its folder."""
    folder.mkdir()
    script = folder / "engine"
    words = " ".join(f"'{word}'" for word in fake_engine.command("--name", folder.name))
    script.write_text(f"#!/bin/sh\nexec {words}\n", encoding="utf-8")
    script.chmod(0o755)
    return script


@posix_only
@pytest.mark.parametrize("command", ["a b/engine", "'a b/engine' --x", '"./a b/engine"'])
def test_of_two_like_folders_the_named_one_runs(command, tmp_path, monkeypatch):
    install(tmp_path / "a b"), install(tmp_path / "a_b")
    monkeypatch.chdir(tmp_path)
    with EngineProcess(command) as engine:
        assert engine.name == "a b"


@posix_only
@pytest.mark.parametrize("command", ["engine", "./engine", f"there{os.sep}engine"])
def test_a_program_is_found_from_its_folder_or_from_ours(command, tmp_path, monkeypatch):
    install(tmp_path / "there")
    monkeypatch.chdir(tmp_path)
    with EngineProcess(command, cwd="there") as engine:
        assert engine.name == "there"


@posix_only
def test_a_file_that_may_not_be_run_gets_the_reason(tmp_path):
    script = install(tmp_path / "locked")
    script.chmod(0o644)
    with pytest.raises(EngineStartError, match="Permission denied"):
        EngineProcess(str(script))


def test_the_engine_runs_in_its_folder(tmp_path):
    with EngineProcess(fake_engine.command("--pid-file", "pid"), cwd=tmp_path):
        assert (tmp_path / "pid").exists()


def test_a_frozen_program_does_not_start_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(EngineStartError, match="frozen"):
        EngineProcess("self")

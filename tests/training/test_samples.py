"""Self-play's samples, and their file. None of this needs PyTorch."""

from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA

import numpy as np
import pytest

from gyges_engine import FileError, Rules
from gyges_engine.kernel.eval.architecture import PAIR_VALUE, VALUE
from gyges_engine.network import shipped_weights
from gyges_engine.training import selfplay
from gyges_engine.training.examples import mirrored, value_rows
from gyges_engine.training.pipeline import TASK_RULES
from gyges_engine.training.samples import SAMPLE, distinct, load_samples, save_samples
from gyges_engine.training.selfplay import SelfPlayer, Task

FILE = Path(__file__).parents[1] / "data" / "samples-v2.npz"


def play(player, roots, inner):
    weights, rules = shipped_weights(), Rules.MODERN.flags
    task = Task(seed=(1,), weights=weights, rules=rules, depth=2, roots=roots, inner=inner)
    return player.play(task)[1]


def test_a_task_gives_the_same_samples_whatever_came_before():
    player = SelfPlayer()
    first, other, again = play(player, 500, 100), play(player, 0, 3000), play(player, 500, 100)
    assert all(map(np.array_equal, first, again))
    assert len(first.roots) == 500 and 90 <= len(first.inner) <= 100
    assert len(other.roots) == 0 and 2000 < len(other.inner) <= 3000
    assert {*first.roots["rules"], *first.inner["rules"]} == {Rules.MODERN.flags}


def test_proven_results_are_exact_labels():
    labels = play(SelfPlayer(), 4000, 0).roots["label"]
    assert min(np.mean(labels < 1e-6), np.mean(labels > 1 - 1e-6)) > 0.02
    assert np.mean(abs(labels - 0.5) < 0.4) > 0.2


def roots_with(monkeypatch, count=500, **constants):
    for name, value in constants.items():
        monkeypatch.setattr(selfplay, name, value)
    return play(SelfPlayer(), count, 0).roots


def set_ups(roots):
    return np.sum((roots["lo"] | roots["hi"]) == 0x3F << 8 | 0x3F << 48)


def test_games_branch_from_inner_nodes(monkeypatch):
    always, never = (
        set_ups(roots_with(monkeypatch, 4000, BRANCHES=share, RANDOM_PLIES=0))
        for share in (1.0, 0.0)
    )
    assert always < never / 5


def first_boards(monkeypatch, **constants):
    """Every game begins afresh, and resigns at once."""
    at_once = {"ODD_STARTS": 0.0, "BRANCHES": 0.0, "DECISIVE": -1, "RESIGNATION": 1.0}
    return roots_with(monkeypatch, **at_once, **constants)


def test_games_begin_with_random_moves(monkeypatch):
    assert set_ups(first_boards(monkeypatch, RANDOM_PLIES=0, TWO_ROW_STARTS=0.0)) == 500
    assert 90 < set_ups(first_boards(monkeypatch, RANDOM_PLIES=3, TWO_ROW_STARTS=0.0)) < 170


def test_games_begin_from_set_ups_on_two_rows(monkeypatch):
    boards = first_boards(monkeypatch, RANDOM_PLIES=0, TWO_ROW_STARTS=1.0)
    pieces = (boards["lo"] | boards["hi"]).tolist()
    assert {((each >> 8 & 0xFFFF).bit_count(), (each >> 40).bit_count()) for each in pieces} == {
        (6, 6)
    }
    assert set_ups(boards) == 0


def test_resignation_spares_the_boards_of_decided_games(monkeypatch):
    def decided(chance):
        labels = roots_with(monkeypatch, 4000, RESIGNATION=chance)["label"]
        return np.mean(abs(labels - 0.5) > 0.49)

    assert decided(1.0) < decided(0.0) / 2


def test_games_are_played_under_all_rules_that_the_value_tells_apart():
    def situations(rule_sets):
        samples = load_samples(FILE)[: len(rule_sets)]
        samples["rules"] = [rules.flags for rules in rule_sets]
        return set((value_rows(samples, VALUE)[0][:, 0, -1] - VALUE.pattern_rows) % 4)

    assert situations(TASK_RULES) == situations(Rules.COMBINATIONS) == {0, 1, 2, 3}


def test_a_board_is_kept_once_with_the_mean_of_its_labels():
    rows = [(1, 2, 0.25, 0), (1, 2, 0, 1), (1, 2, 0.75, 0)]
    assert distinct(np.array(rows, SAMPLE)).tolist() == [(1, 2, 0.5, 0), rows[1]]
    assert len(distinct(np.empty(0, SAMPLE))) == 0


@pytest.mark.parametrize("shape", [VALUE, PAIR_VALUE], ids=["pieces", "pairs"])
def test_the_mirrored_inputs_of_a_board_are_the_inputs_of_the_mirrored_board(shape):
    samples = load_samples(FILE)
    which = np.arange(len(samples)) % 3 > 0
    rows, images = (
        np.sort(value_rows(each, shape)[0]) for each in (samples, mirrored(samples, which))
    )
    assert np.array_equal(images, np.where(which[:, None, None], rows[:, ::-1], rows))
    assert not np.array_equal(images, rows)


def test_a_file_of_version_2_is_read_and_written(tmp_path):
    samples = load_samples(FILE)
    assert len(samples) == 100
    assert samples[0].tolist() == (14082544929609216, 10423370232376320, 0.5402082204818726, 4)
    save_samples(tmp_path / "copy.npz", samples)
    assert np.array_equal(load_samples(tmp_path / "copy.npz"), samples)


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    content, samples, path = FILE.read_bytes(), load_samples(FILE), tmp_path / "changed.npz"
    for at in [*range(0, 500, 3), *range(len(content) - 150, len(content))]:
        path.write_bytes(content[:at] + bytes([content[at] ^ 9]) + content[at + 1 :])
        try:
            assert np.array_equal(load_samples(path), samples)
        except FileError as error:
            assert str(error) == f"{path} is cut short or damaged"


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_damage_that_names_a_compression_is_refused(tmp_path, method):
    content = bytearray(FILE.read_bytes())
    content[content.index(b"PK\1\2") + 10] = method
    (tmp_path / "changed.npz").write_bytes(content)
    with pytest.raises(FileError, match=r"changed\.npz is cut short or damaged"):
        load_samples(tmp_path / "changed.npz")


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"version": 3, "samples": np.zeros(1, SAMPLE)}, "has format version 3"),
        ({"version": 2, "samples": np.zeros(1)}, "cut short or damaged"),
        ({"samples": np.zeros(1, SAMPLE)}, "cut short or damaged"),
    ],
)
def test_another_file_is_refused(tmp_path, arrays, cause):
    np.savez(tmp_path / "other.npz", **arrays)
    with pytest.raises(FileError, match=cause):
        load_samples(tmp_path / "other.npz")

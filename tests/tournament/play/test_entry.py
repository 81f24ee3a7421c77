import pytest

from gyges_engine import GygesError, Rules
from gyges_engine.tournament.config.request import read_request
from gyges_engine.tournament.play.arena import Profile
from gyges_engine.tournament.play.entry import resolve_settings

SILENT = Profile(1, "other", "1")
MODERN = Profile(1, "other", "1", (Rules.MODERN,))
HELIOS = Profile(1, "Helios", "2", (Rules.HELIOS,), is_helios=True)


def against(opponent, names=(), **flags):
    request = read_request(["self", "./other"], flags, names=names)
    return resolve_settings(request, [Profile(0, "self", "0", Rules.ALL), opponent])[0]


def test_the_default_rules_are_the_first_that_all_play():
    assert [against(p).rules for p in (SILENT, MODERN, HELIOS)] == ["classic", "modern", "helios"]
    assert against(SILENT, rules="Modern").rules == "modern"


def test_a_time_for_each_move_gets_a_wider_margin():
    assert against(SILENT).margin == 0.1
    assert against(HELIOS).margin == against(SILENT, movetime=1).margin == 0.5
    assert against(HELIOS, margin=0).margin == 0


def test_a_given_name_is_never_the_one_that_is_numbered():
    assert against(SILENT, names=["other"]).names == ["other", "other (2)"]


def test_helios_is_not_given_a_puzzle_board(tmp_path):
    file = tmp_path / "openings.txt"
    file.write_text("standard\n321120/000000/000000/000000/000000/321123", encoding="utf-8")
    with pytest.raises(GygesError, match="Helios needs all twelve pieces"):
        against(HELIOS, openings=str(file))

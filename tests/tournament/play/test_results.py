"""data/match-v1 is what version 1 of the log looks like. Every later release must read it."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from gyges_engine import GygesError
from gyges_engine.records import read_records
from gyges_engine.tournament.play.pgn_file import PgnFile
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.play.tally import Standing, Tally

SAMPLE = Path(__file__).parents[2] / "data" / "match-v1"


def tally_of(results):
    tally = Tally(results.settings)
    for game in results.games():
        tally.add(game)
    return tally


def test_the_sample_is_read():
    results = Results(SAMPLE)
    assert results.settings.names == ["new", "old"]
    assert [str(e.limits) for e in results.settings.engines] == ["1+0.01 s", "depth 1"]
    assert (results.settings.seed, results.settings.sprt.elo1) == (7, 5)
    tally = tally_of(results)
    assert tally.engines == [Standing(wins=4), Standing(losses=4, forfeits=1)]
    assert tally.pentanomial == {(0, 1): [0, 0, 0, 0, 2], (1, 0): [2, 0, 0, 0, 0]}
    assert tally.south == Standing(wins=2, losses=2, forfeits=1)


def test_the_sample_gives_its_pgn(tmp_path):
    shutil.copy(SAMPLE / "games.jsonl", tmp_path)
    with closing(PgnFile(Results(tmp_path), pytest.fail)):
        assert list(read_records(tmp_path / "games.pgn")) == list(
            read_records(SAMPLE / "games.pgn")
        )


def test_a_pair_counts_once_both_its_games_are_in():
    results = Results(SAMPLE)
    one, two, three, four = results.games()
    tally = Tally(results.settings)
    assert [tally.add(game) for game in (four, one, three, two)] == [False, False, True, True]
    assert tally.pentanomial == tally_of(results).pentanomial


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"number":2', '"number":1', "record 2: game 1 is there twice"),
        ('"south":1', '"south":5', "record 2: game 2 has the wrong players"),
        ('"result":"1-0"', '"result":"*"', "record 1: game 1 has no result"),
        ('"plies":', '"moves":', "record 1: 'plies' is missing"),
        ('"engines":', '"players":', "the settings: 'engines' is missing"),
        ('"version":1', '"version":3', "has format version 3"),
        ('"version":1', '"version":"1"', "has format version '1'"),
        ('"movetime":null', '"movetime":"NA"', "the settings: movetime must be .*, not 'NA'"),
        ('"margin":0.1', '"margin":NaN', "the settings: margin must be .*, not 'nan'"),
        ('"name":"old"', '"name":null', "the settings: name cannot be"),
        ('"name":"old"', '"name":"new"', "the settings: .* its own name"),
        ('"Hash":"8"', '"Hash":8', "the settings: options cannot be"),
        ("0.25562", '"slow"', "record 1: seconds cannot be 'slow'"),
        ('"margin":', '"selection":5,"margin":', "the settings: it cannot be '5'"),
        ('"name":"old"', '"name":"old","replaces":1', "can only replace an earlier one"),
        ('"number":1', '"number":-1', "record 1: there is no game -1"),
    ],
)
def test_a_damaged_log_is_refused(tmp_path, old, new, message):
    text = (SAMPLE / "games.jsonl").read_text(encoding="ascii")
    (tmp_path / "games.jsonl").write_text(text.replace(old, new), encoding="ascii")
    with pytest.raises(GygesError, match=message):
        tally_of(Results(tmp_path))


def test_the_tables_in_the_settings_of_version_1_are_read(tmp_path):
    tables = (
        '"selection":{"order":"sequential","start":3,"plies":4},"adjudication":{"proven":true,'
        '"resign":{"movecount":3,"score":9,"twosided":false},"draw":null},"margin":'
    )
    text = (SAMPLE / "games.jsonl").read_text(encoding="ascii")
    (tmp_path / "games.jsonl").write_text(text.replace('"margin":', tables), encoding="ascii")
    read = Results(tmp_path).settings
    assert (read.openings_order, read.openings_start, read.openings_plies) == ("sequential", 3, 4)
    assert (read.adjudicate, read.resign.score, read.draw) == (True, 9, None)


def test_a_folder_whose_name_is_not_unicode_is_read_back(tmp_path):
    text = (SAMPLE / "games.jsonl").read_text(encoding="ascii")
    changed = text.replace('"folder":null', r'"folder":"caf\udce9"')
    (tmp_path / "games.jsonl").write_text(changed, encoding="ascii")
    assert Results(tmp_path).settings.engines[0].folder == "caf\udce9"


def test_a_folder_with_no_match(tmp_path):
    with pytest.raises(GygesError, match="holds no match"):
        Results(tmp_path)

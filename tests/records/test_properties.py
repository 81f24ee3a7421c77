"""Any game survives every format, and no damage gets past a one-line message."""

import random
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recorded import (
    as_abstractplay,
    as_abstractplay_json,
    as_boardspace,
    as_gyges_online,
    as_gyges_online_rows,
    as_leroy,
    random_game,
    random_tree,
)

from gyges_engine import Position, Rules
from gyges_engine.records import Record, RecordError, fitting_rules, parse_records

WRITERS = [
    ("pgn", "classic", lambda game: Record.from_game(game).pgn()),
    ("pgn", "helios", lambda game: Record.from_game(game).pgn()),
    ("moves", "classic", lambda game: "\n".join(map(str, game.moves)) + "\n"),
    ("gyges-online", "helios", as_gyges_online),
    ("pgn", "modern+no-replacement", lambda game: Record.from_game(game).pgn()),
    ("pgn", "classic+two-rows", lambda game: Record.from_game(game).pgn()),
    ("moves", "classic+two-rows", lambda game: " ".join(map(str, game.moves)) + "\n"),
    ("gyges-online", "helios", as_gyges_online_rows),
    ("gyges-online", "helios", partial(as_gyges_online_rows, between="\n")),
    ("leroy", "modern", as_leroy),
    ("abstractplay", "modern", as_abstractplay),
    ("abstractplay", "modern", as_abstractplay_json),
    ("boardspace", "modern", as_boardspace),
    ("boardspace", "modern", partial(as_boardspace, first="P1")),
]
SPLINTERS = [
    *'[]{}()";*%\\\n -x|.0129aG',
    "Done",
    "goal",
    "1-0",
    "P1",
    "٣",
    "İ",
    "²",
    "\x1b",
    "set",
]


@pytest.mark.parametrize(("format", "rules", "write"), WRITERS)
def test_games_round_trip(format, rules, write):
    games = [random_game(seed, rules) for seed in range(25)]
    assert {"1-0", "0-1"} <= {Record.from_game(game).result for game in games}
    records = list(parse_records("".join(map(write, games))))
    for game, record in zip(games, records, strict=True):
        assert (record.format, record.positions) == (format, game.positions)
        assert (record.moves, record.result) == (game.moves, Record.from_game(game).result)
        assert game.rules in fitting_rules(record)
        assert next(parse_records(record.pgn())).pgn() == record.pgn()


@pytest.mark.parametrize(("format", "rules", "write"), WRITERS)
def test_damage_gives_a_game_or_a_message(format, rules, write):
    rng, refused = random.Random(format), 0
    texts = [write(random_game(seed, rules, plies=8)) for seed in range(4)]
    for _ in range(250):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
            patch = rng.choice(["", rng.choice(SPLINTERS), text[other : other + 20]])
            text = text[:at] + patch + text[at + rng.choice([0, 1, 1, 15]) :]
        try:
            for record in parse_records(text):
                assert next(parse_records(record.pgn())).positions == record.positions
        except RecordError as error:
            refused += 1
            assert re.match(r"game \d+, line [1-9]\d*: |the text holds no game", str(error))
            assert str(error).isprintable()
    assert 0 < refused < 250


@settings(max_examples=60)
@given(st.text('ab"\\[]()%;#*1-0 é'))
def test_names_and_comments_round_trip(text):
    record = Record(Position.parse(), tags={"White": text}, comments={0: text})
    (read,) = parse_records(record.pgn())
    assert read.tags["White"] == text
    assert read.comments.get(0, "") == " ".join(text.split())


@pytest.mark.parametrize("rules", Rules.COMBINATIONS, ids=str)
def test_trees_round_trip(rules):
    for seed in range(12):
        root = random_tree(seed, rules)
        record = Record.from_tree(root)
        for strict in (False, True):
            (read,) = parse_records(record.pgn(), strict=strict)
            assert read.tree() == root
            assert (read.moves, read.comments) == (record.moves, record.comments)


def test_a_damaged_tree_gives_a_message_or_a_tree_that_round_trips():
    rng, opened = random.Random(0), 0
    texts = [Record.from_tree(random_tree(seed, size=15)).pgn() for seed in range(8)]
    for _ in range(500):
        text = rng.choice(texts)
        at = rng.randrange(text.index("\n\n"), len(text))
        text = text[:at] + rng.choice(SPLINTERS) + text[at + rng.choice([0, 1, 4]) :]
        for record in parse_records(text, on_error=lambda _: None):
            opened += 1
            written = next(parse_records(record.pgn())).pgn()
            assert next(parse_records(written)).pgn() == written
            assert next(parse_records(written)).tree().nesting() == record.tree().nesting()
    assert opened > 100


@pytest.mark.parametrize(("format", "rules", "write"), WRITERS)
def test_a_file_is_read_alike_however_it_was_saved_or_typed(format, rules, write):
    text = write(random_game(1, rules, plies=8))
    forms = [
        text.upper(),
        text.lower(),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        text.replace("→", "->").encode("cp1252"),
        f"Club night, 14-16 March 2026\n==========\n\n{text}\n\nSent from my phone",
        f"```\n{text}\n```",
    ]
    (clean,) = parse_records(text)
    for form in forms:
        (record,) = parse_records(form)
        assert (record.format, record.result) == (format, clean.result)
        assert record.positions == clean.positions

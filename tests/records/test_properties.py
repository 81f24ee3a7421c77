"""Any game survives every format, and no damage gets past a one-line message."""

import random
import re
from collections import Counter
from functools import partial
from operator import ne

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

from gyges_engine import Position
from gyges_engine.records import Record, RecordError, fitting_rules, parse_records

WRITERS = [
    ("pgn", "classic", lambda game: Record.from_game(game).pgn()),
    ("moves", "classic", lambda game: "\n".join(map(str, game.moves)) + "\n"),
    ("gyges-online", "helios", as_gyges_online),
    ("pgn", "helios+no-replacement+two-rows", lambda game: Record.from_game(game).pgn()),
    ("moves", "classic+two-rows", lambda game: " ".join(map(str, game.moves)) + "\n"),
    ("gyges-online", "helios", as_gyges_online_rows),
    ("gyges-online", "helios", partial(as_gyges_online_rows, between="\n")),
    ("leroy", "modern", as_leroy),
    ("abstractplay", "modern", as_abstractplay),
    ("abstractplay", "modern", as_abstractplay_json),
    ("boardspace", "modern", as_boardspace),
    ("boardspace", "modern", partial(as_boardspace, first="P1")),
]
SPLINTERS = [*'[]{}()";*%\\\n -x|.0129aGlo٣İ²\x1b', "Done", "goal", "1-0", "P1", "set"]


@pytest.mark.parametrize(("format", "rules", "write"), WRITERS)
def test_games_round_trip(format, rules, write):
    games = [random_game(seed, rules) for seed in range(8, 20)]
    assert {"1-0", "0-1"} <= {Record.from_game(game).result for game in games}
    records = list(parse_records("".join(map(write, games))))
    for game, record in zip(games, records, strict=True):
        assert (record.format, record.positions) == (format, game.positions)
        assert (record.moves, record.result) == (game.moves, Record.from_game(game).result)
        assert game.rules in fitting_rules(record)
        assert next(parse_records(record.pgn())).pgn() == record.pgn()


def damaged(rng, token):
    at = rng.randrange(len(token))
    head, tail = token[:at], token[at + 1 :]
    return rng.choice(
        [
            head + tail,
            head + rng.choice(SPLINTERS) + tail,
            head + rng.choice(SPLINTERS) + token[at:],
            head + tail[:1] + token[at] + tail[1:],
            token.replace("1", "l"),
        ]
    )


def facts(records):
    return [(each.positions[-1].cells, len(each.moves), each.result) for each in records]


@pytest.mark.parametrize(("format", "rules", "write"), WRITERS)
def test_one_damaged_token_never_shortens_a_game_in_silence(format, rules, write):
    rng, outcomes = random.Random(f"{format} {rules}"), Counter()
    for seed, plies in enumerate([2, 3, 4, 7]):
        game = random_game(seed, rules, plies)
        text = write(game)
        (sound,) = parse_records(text)
        tokens = list(re.finditer(r"\S+", text))
        # A move that is lost makes the next one illegal, so the end needs more trials.
        for token in rng.choices(tokens, k=15) + rng.choices(tokens[-6:], k=35):
            typo = damaged(rng, token[0])
            try:
                records = list(parse_records(text[: token.start()] + typo + text[token.end() :]))
            except RecordError as error:
                assert re.match(r"game \d+, line [1-9]\d*: |the text holds no game", str(error))
                assert str(error).isprintable()
                outcomes["refused"] += 1
                continue
            is_same = facts(records) == facts([sound])
            assert is_same or is_spelt(typo, records, sound), (text, token, typo)
            outcomes["same" if is_same else "another"] += 1
    assert outcomes["refused"] > 50 and outcomes["same"] > 0


def is_spelt(typo, records, sound):
    """Whether the typo spells these games: by a comment, a result, or one other legal move."""
    remark = re.search("[;%](.*)", typo)
    if remark and any(remark[1] in text for each in records for text in each.comments.values()):
        return True
    moves = [move for record in records for move in record.moves]
    if len(records) > 1 and not re.search(r"\*|1-0", typo):
        return False
    return len(moves) == len(sound.moves) and sum(map(ne, moves, sound.moves)) <= 1


@settings(max_examples=30)
@given(st.text('ab"\\[]()%;#*1-0 é'))
def test_names_and_comments_round_trip(text):
    record = Record(Position.parse(), tags={"White": text}, comments={0: text})
    (read,) = parse_records(record.pgn())
    assert read.tags["White"] == text
    assert read.comments.get(0, "") == " ".join(text.split())


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios+two-rows"])
def test_trees_round_trip(rules):
    for seed in range(6):
        root = random_tree(seed, rules)
        record = Record.from_tree(root)
        for strict in (False, True):
            (read,) = parse_records(record.pgn(), strict=strict)
            assert read.tree() == root
            assert (read.moves, read.comments) == (record.moves, record.comments)


def test_a_damaged_tree_gives_a_message_or_a_tree_that_round_trips():
    rng, opened = random.Random(0), 0
    texts = [Record.from_tree(random_tree(seed, size=15)).pgn() for seed in range(8)]
    for _ in range(120):
        text = rng.choice(texts)
        at = rng.randrange(text.index("\n\n"), len(text))
        text = text[:at] + rng.choice(SPLINTERS) + text[at + rng.choice([0, 1, 4]) :]
        for record in parse_records(text, on_error=lambda _: None):
            opened += 1
            written = next(parse_records(record.pgn())).pgn()
            (read,) = parse_records(written)
            assert (read.pgn(), read.tree().nesting()) == (written, record.tree().nesting())
    assert opened > 30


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

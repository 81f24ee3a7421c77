"""AbstractPlay's download: JSON, with one record or an array of them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from gyges_engine.errors import GygesError
from gyges_engine.game import Side
from gyges_engine.records.draft import Draft
from gyges_engine.records.endings import ENDING, Word, termination
from gyges_engine.records.movetext import Token
from gyges_engine.records.record import DRAWN, WIN_FOR
from gyges_engine.records.tags import NAME_TAGS, check_readable

_OPENING = re.compile(r'[^\[{]*(?=(?:\[\s*)?\{\s*"[^"\n]*"\s*:)')
_HEADER = re.compile(r'"(?:header|moves)"\s*:', re.IGNORECASE)
_IS_ENDING = re.compile(ENDING, re.IGNORECASE)
_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_TAGS = {"Site": ("site", "name"), "Event": ("event",), "Round": ("round",)}
_SCORES = {"0": 0.0, "0.0": 0.0, "0.5": 0.5, "1": 1.0, "1.0": 1.0}
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
    parse_int=str,
    parse_float=str,
)


def recognises(text: str) -> bool:
    return bool(_OPENING.match(text) and _HEADER.search(text))


def split(text: str) -> Iterator[Draft]:
    """The games of Gygès. A player's download holds his other games too, which are skipped."""
    refusal, has_gyges = None, False
    for line, record in _records(text):
        draft = Draft("abstractplay")
        if isinstance(record, GygesError):
            draft.fail(line, record)
            yield draft
            return
        try:
            check_readable("Variant", _text(record, "header", "game", "name") or "gyges")
        except GygesError as error:
            draft.fail(line, error)
            refusal = refusal or draft
        else:
            has_gyges = True
            _fill(draft, record, line)
            yield draft
    if refusal and not has_gyges:
        yield refusal


def _records(text: str) -> Iterator[tuple[int, object]]:
    """Each object with its line, one at a time. An error is the last, as nothing can follow it."""
    at, line, counted = 0, 1, 0
    while (at := text.find("{", at)) >= 0:
        line += text.count("\n", counted, at)
        counted = at
        try:
            record, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            yield error.lineno, GygesError(f"the JSON is damaged or cut short: {error.msg}")
            return
        except RecursionError:
            yield line, GygesError("the JSON is nested too deeply")
            return
        yield line, record


def _fill(draft: Draft, record: object, line: int) -> None:
    rounds = _at(record, "moves")
    if not isinstance(rounds, list):
        draft.fail(line, 'a record of AbstractPlay has a list of "moves"')
        return
    for turns in rounds:
        for turn in turns if isinstance(turns, list) else [turns]:
            _add_turn(draft, _at(turn, "move") if isinstance(turn, dict) else turn, line)
    header = _at(record, "header")
    tags = {name: _text(header, *path) for name, path in _TAGS.items()}
    if date := _DATE.match(_text(header, "date-start")):
        tags["Date"] = ".".join(date.groups())
    players = _at(header, "players")
    if isinstance(players, list) and len(players) == len(Side):
        tags |= {
            NAME_TAGS[side]: _text(each, "name") for side, each in zip(Side, players, strict=True)
        }
        tags["Result"] = _result(players, draft)
    for name, value in tags.items():
        if value:
            draft.add_tag(name, Word(value, line))


def _add_turn(draft: Draft, turn: object, line: int) -> None:
    move = "" if turn is None else str(turn).strip()
    if _IS_ENDING.fullmatch(move):
        draft.endings.append(Word(move, line))
    elif move:
        draft.add(Token("move", move, line))
        draft.plies += 1


def _result(players: list[object], draft: Draft) -> str:
    """Only the players' scores say who won, since one may resign out of turn."""
    south, north = (_SCORES.get(_text(each, "result").replace(",", ".")) for each in players)
    if south == north:
        return DRAWN if south and not termination(draft.endings) else ""
    lead = (0.5 if south is None else south) - (0.5 if north is None else north)
    return WIN_FOR[Side.SOUTH if lead > 0 else Side.NORTH] if lead else DRAWN


def _at(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: object, *path: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    text = _at(value, *path)
    return text.strip().encode(errors="replace").decode() if isinstance(text, str) else ""

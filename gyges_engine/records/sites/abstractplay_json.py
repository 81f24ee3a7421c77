"""AbstractPlay's download: JSON, with one record or an array of them."""

import json
import re
from collections.abc import Iterator

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Side
from gyges_engine.records.draft import Draft
from gyges_engine.records.endings import ENDING, termination
from gyges_engine.records.errors import Excerpt, LineError
from gyges_engine.records.movetext import Token
from gyges_engine.records.record import DRAWN, WIN_FOR
from gyges_engine.records.sites import abstractplay
from gyges_engine.records.tags import NAME_TAGS, check_readable

_OPENING = re.compile(r'[^\[{]*(?=(?:\[\s*)?\{\s*"[^"\n]*"\s*:)')
_HEADER = re.compile(r'"(?:header|moves)"\s*:', re.IGNORECASE)
_IS_ENDING = re.compile(ENDING, re.IGNORECASE)
_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_TAGS = {"Site": ("site", "name"), "Event": ("event",), "Round": ("round",)}
_PUNCTUATION = str.maketrans("[],", "   ")
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
    parse_int=str,
    parse_float=str,
)


def recognises(text: str) -> bool:
    return bool(_OPENING.match(text) and _HEADER.search(text))


def split(text: str) -> Iterator[Draft | Excerpt]:
    """The games of Gygès, and the text around them. A player's download holds other kinds of
    game too, which are skipped."""
    at, line, depth = 0, 1, 0
    other_kind, has_gyges = None, False
    while True:
        start = found if (found := text.find("{", at)) >= 0 else len(text)
        between = text[at:start]
        yield Excerpt(between.translate(_PUNCTUATION), line)
        line += between.count("\n")
        depth += between.count("[") - between.count("]")
        if start == len(text):
            break
        try:
            record, at = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            yield _failed(error.lineno, f"the JSON is damaged or cut short: {error.msg}")
            return
        except RecursionError:
            yield _failed(line, "the JSON is nested too deeply")
            return
        source = Excerpt(text[start:at], line)
        try:
            check_readable("Variant", _text(record, "header", "game", "name") or "gyges")
        except GygesError as error:
            other_kind = other_kind or _failed(line, error)
            if re.search(abstractplay.SETUP, source.text):  # The name may be mistyped.
                has_gyges = True
                yield _failed(line, error)
        else:
            has_gyges = True
            yield _draft(record, source)
        line += source.text.count("\n")
    if depth > 0:
        yield _failed(line, "the JSON is cut short: its array has no closing ]")
    elif other_kind and not has_gyges:
        yield other_kind


def _failed(line: int, cause: object) -> Draft:
    return Draft("abstractplay", fault=LineError(line, cause))


def _draft(record: object, source: Excerpt) -> Draft:
    draft, line, rounds = Draft("abstractplay"), source.line, _at(record, "moves")
    if not isinstance(rounds, list):
        return _failed(line, 'a record of AbstractPlay has a list of "moves"')
    for move in _located(_moves(rounds), source):
        if _IS_ENDING.fullmatch(move.text):
            draft.endings.append(move)
        elif draft.endings:
            draft.fail(move.line, f"{quoted(move.text)} comes after the result")
        else:
            draft.add(Token("move", *move))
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
            draft.add_tag(name, Excerpt(value, line))
    return draft


def _moves(rounds: list[object]) -> Iterator[str]:
    """A turn is a move, an object with a `move`, or null for a player who did not move."""
    for turns in rounds:
        for turn in turns if isinstance(turns, list) else [turns]:
            move = turn.get("move", turn) if isinstance(turn, dict) else turn
            if move is not None and (text := str(move).strip()):
                yield text


def _located(moves: Iterator[str], source: Excerpt) -> Iterator[Excerpt]:
    """Each move with its line, which the JSON decoder does not give."""
    at, line = 0, source.line
    for move in moves:
        if (found := source.text.find(f'"{move}"', at)) < 0:
            found = at = len(source.text)
        line += source.text.count("\n", at, found)
        at = found + 1
        yield Excerpt(move, line)


def _result(players: list[object], draft: Draft) -> str:
    """Only the players' scores say who won, since one may resign out of turn."""
    south, north = map(_score, players)
    if south == north:
        return DRAWN if south and not termination(draft.endings) else ""
    lead = (0.5 if south is None else south) - (0.5 if north is None else north)
    return WIN_FOR[Side.SOUTH if lead > 0 else Side.NORTH] if lead else DRAWN


def _score(player: object) -> float | None:
    text = _text(player, "result").replace(",", ".")
    return float(text) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", text) else None


def _at(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: object, *path: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    text = _at(value, *path)
    return text.strip().encode(errors="replace").decode() if isinstance(text, str) else ""

"""Games as the page sends them, and as it receives them.

The page sends a whole game with each question: `start`, `rules` and `moves`. So the server keeps
nothing between questions, and a restart interrupts nothing.
"""

from dataclasses import replace
from functools import lru_cache

from gyges_engine.errors import LimitError
from gyges_engine.game import Outcome, Position, Rules, Side
from gyges_engine.game.board import SQUARES, WIDTH, base_line
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.records import Record, fitting_rules
from gyges_engine.records.replay import Replay
from gyges_engine.store.played_game import legal_part
from gyges_engine.web.limits import MAX_PLIES
from gyges_engine.web.routes import route_of, spelt_out, winning_routes
from gyges_engine.web.schema import GameFields, Json, ShownGame


def check_length(plies: int) -> None:
    if plies > MAX_PLIES:
        raise LimitError(f"a game in the browser may have at most {MAX_PLIES:,} plies")


def written_moves(fields: GameFields) -> list[WrittenMove]:
    check_length(len(fields.moves))
    return list(map(read_move, fields.moves))


def read_game(fields: GameFields, rules: Rules | None = None) -> Record:
    """The game in a question, with every move checked, under its own rules or these."""
    replay = Replay(fields.start_position().with_rules(rules or fields.rules))
    for move in written_moves(fields):
        replay.push(move)
    return Record(replay.start, tuple(replay.moves))


def write_game(start: Position, moves: list[WrittenMove]) -> Json:
    name = "startpos" if start.in_setup and start.turn is Side.SOUTH else str(start)
    return {"start": name, "rules": start.rules.name, "moves": list(map(spelt_out, moves))}


def describe(question: ShownGame) -> Json:
    """All that the page needs to show a game at any ply."""
    question, fault = _salvaged(question) if question.salvage else (question, None)
    moves, start = written_moves(question), question.start_position()
    fits = fitting_rules(map(spelt_out, moves), start)
    other_rules = question.any_rules and fits and start.rules not in fits
    record = read_game(question, fits[0] if other_rules else None)
    # A set-up in twelve digits may be one that is written in six.
    moves = [each._replace(move=move) for each, move in zip(moves, record.moves, strict=True)]
    positions = record.positions
    frames = [_frame(positions[0])] + [
        {**_frame(after), **last_move(before, move)}
        for before, move, after in zip(positions, moves, positions[1:], strict=False)
    ]
    if question.any_rules:
        starts = {start for rules in fits for start in _starts(positions[-1].with_rules(rules))}
        frames[-1] = {**frames[-1], "starts": sorted(starts)}
    outcome = record.game(take_back=question.take_back).outcome()
    return {
        **write_game(record.start, moves),
        "frames": frames,
        "outcome": outcome and _ending(outcome),
        "fits": [rules.name for rules in fits],
        "fault": fault,
    }


def _salvaged(question: ShownGame) -> tuple[ShownGame, str | None]:
    start, own = question.start_position(), Rules.parse(question.rules)
    others = [rules.with_options(*own.options) for rules in Rules.ALL if question.any_rules]
    parts = (legal_part(start.with_rules(rules), question.moves) for rules in (own, *others))
    moves, fault = max(parts, key=lambda part: len(part[0]))
    return question.model_copy(update={"moves": moves}), fault


def _ending(outcome: Outcome) -> Json:
    winner = outcome.winner and outcome.winner.value
    return {"winner": winner, "termination": str(outcome.termination), "result": outcome.result}


def last_move(before: Position, written: WrittenMove) -> Json:
    move = written.move
    return {
        "move": str(move),
        "route": route_of(before, move, written.via),
        "scorer": before.cells[move.start] if move.is_goal else None,
    }


@lru_cache(maxsize=4 * MAX_PLIES)
def _frame(position: Position) -> Json:
    """During the set-up this does not call the kernel, so a first run shows a board at once."""
    in_play = any(position.cells) and not (position.in_setup or position.winner)
    wins = winning_routes(position) if in_play else []
    passed = replace(position, turn=position.turn.opponent) if in_play else None
    return {
        "position": str(position),
        "cells": list(position.cells),
        "turn": position.turn.value,
        "inSetup": position.in_setup,
        "setupSquares": _setup_squares(position),
        "baseLines": {side.value: base_line(position.cells, side) for side in Side if in_play},
        "starts": sorted(_starts(position)),
        "win": wins[0] if wins else None,
        "threats": winning_routes(passed) if passed else [],
    }


def _starts(position: Position) -> set[int]:
    return set() if position.in_setup else {move.start for move in position.legal_moves()}


def _setup_squares(position: Position) -> list[int]:
    count = position.in_setup * WIDTH * (2 if position.rules.two_rows else 1)
    first = 0 if position.turn is Side.SOUTH else SQUARES - count
    return list(range(first, first + count))

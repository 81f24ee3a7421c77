"""Ending a game early by its engines' scores. A move with no score restarts a rule's count."""

from collections.abc import Sequence
from typing import NamedTuple

from gyges_engine.game import Side
from gyges_engine.tournament.config.settings import Draw, Resign, Settings
from gyges_engine.tournament.play.finished_game import Ply


class Verdict(NamedTuple):
    winner: Side | None
    reason: str


def adjudicate(settings: Settings, plies: Sequence[Ply], mover: Side) -> Verdict | None:
    """The verdict after the last of `plies`, which `mover` played, or None if the game goes on."""
    if settings.adjudicate and len(plies) >= 2:
        mine, theirs = plies[-1].win or 0, plies[-2].win or 0
        if mine * theirs < 0:
            winner = mover if mine > 0 else mover.opponent
            return Verdict(winner, f"both engines report a forced win for {winner}")
    if (resign := settings.resign) and _resigns(resign, plies):
        whose = "by both engines' scores" if resign.twosided else "by its own score"
        return Verdict(
            mover.opponent,
            f"{mover} was {resign.score} cp or more behind {whose}, {_span(resign.movecount)}",
        )
    if (draw := settings.draw) and _is_drawn(draw, plies):
        return Verdict(None, f"both scores were within {draw.score} cp, {_span(draw.movecount)}")
    return None


def _resigns(rule: Resign, plies: Sequence[Ply]) -> bool:
    latest = plies[: -2 * rule.movecount - 1 : -1]

    def all_lead(moves: Sequence[Ply], sign: int) -> bool:
        return len(moves) == rule.movecount and all(_leads(ply, sign, rule.score) for ply in moves)

    return all_lead(latest[::2], -1) and (not rule.twosided or all_lead(latest[1::2], 1))


def _leads(ply: Ply, sign: int, threshold: int) -> bool:
    if ply.win is not None:
        return sign * ply.win > 0
    return ply.cp is not None and sign * ply.cp >= threshold


def _is_drawn(rule: Draw, plies: Sequence[Ply]) -> bool:
    return len(plies) >= 2 * max(rule.movenumber, rule.movecount) and all(
        ply.cp is not None and abs(ply.cp) <= rule.score for ply in plies[-2 * rule.movecount :]
    )


def _span(moves: int) -> str:
    return "for one move" if moves == 1 else f"for {moves} moves"

"""Valuing a game from its last move to its first, in passes that each search longer.

A move is worth what the position after it is worth. A position is worth the better of the move
that was played there and its *rival*, the best of all other moves. Only rivals are searched. So
what is learned late corrects all that came before, and a side's chance changes only by its errors.

Most rivals cannot matter, because they are proven, or hopeless, or the move played has won. A pass
shares its time by how far each rival could still change its position's worth.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from gyges_engine.analysis import judging
from gyges_engine.analysis.adviser import advise, scaled
from gyges_engine.analysis.difficulty import error_difficulty, lead_difficulty
from gyges_engine.analysis.judging import (
    CARELESS,
    DRAWN,
    LEAST_ERROR,
    LOST,
    is_loss,
    led_by,
    same_board,
    worth,
)
from gyges_engine.analysis.openings import book_moves
from gyges_engine.engine import Engine, Limit, Line, Score
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Game, Move, Position
from gyges_engine.records import Record, Verdict
from gyges_engine.records.record import UNFINISHED, WIN_FOR, follow
from gyges_engine.records.verdict import Difficulty, Judgement

if TYPE_CHECKING:
    from gyges_engine.protocol import EngineProcess

STILL_ALIVE = 1 / 3
"""The move that lost the game comes no earlier than the loser's last turn with this chance."""

_SURPRISE = 0.15
"""Searched for long enough, an estimate becomes a loss, a draw or a win. It is taken to become one
of the two nearest, but for this share of the cases, in which it is a loss or a win."""
_CLEARLY_BETTER = 0.05
_NEVER_SURE = 0.003
"""An estimate counts as no nearer to certainty than this, so that some time goes to proving it."""
_MOST_SHARES = 12
"""No position gets more of a pass than so many moves' worth."""
_WORTH_REPEATING = 1.5
"""A rival is searched again only for so many times as long."""
_OTHERS, _OTHERS_SHARE = 2, 0.4
"""After an error, so many more moves that may hold are looked for, with this share of a move."""
_NODES_PER_SECOND = 10_000_000
"""Only for comparing a search on the clock with the book's."""
_SEEMS_LOST = Score(cp=-1000)
"""A position whose move is proven to lose, while nothing is known of the others."""


@dataclass
class _Turn:
    """A position of the game, and what is known of it. Efforts are multiples of the limit."""

    position: Position
    move: Move | None
    """None at the end of the record."""
    history: tuple[Game, int]
    """A game that passes through the position, and after how many plies."""
    is_drawn: bool
    """The rules end the game here, though the players may have gone on."""
    played: Line | None = None
    rival: Line | None = None
    """It begins with the move played only to say that every move is proven to lose."""
    others: Sequence[Line] = ()
    difficulty: Difficulty | None = None
    effort: float = 0
    """That of the latest pass to come by."""
    spent: float = 0
    """What the rival's search was given."""

    @property
    def game(self) -> Game:
        game = self.history[0].copy()
        for _ in game.moves[self.history[1] :]:
            game.pop()
        return game

    @property
    def best(self) -> Line:
        if self.position.winner:
            return LOST
        if self.rival is None and self.played and is_loss(self.played):
            return replace(self.played, score=_SEEMS_LOST)
        return max(filter(None, [self.played, self.rival]), key=worth, default=DRAWN)

    @property
    def needs_search(self) -> bool:
        """A set-up's rivals come from the book, unless it is careless."""
        if self.position.in_setup:
            return self.played is not None and self.played.score == CARELESS
        return not (self.move.is_goal if self.move else self.position.winner or self.is_drawn)

    @property
    def doubt(self) -> float:
        """The variance of the position's winning chance, over what the rival may turn out to be."""
        if not self.needs_search or (self.rival and self.rival.score.win is not None):
            return 0
        chance = (self.rival or self.best).score.win_chance
        chance = min(max(chance, _NEVER_SURE), 1 - _NEVER_SURE)
        draw = (1 - _SURPRISE) * 2 * min(chance, 1 - chance)
        floor = self.played.score.win_chance if self.played else 0
        outcomes = (1 - chance - draw / 2, floor), (draw, max(floor, 0.5)), (chance - draw / 2, 1)
        mean = sum(share * value for share, value in outcomes)
        return sum(share * (value - mean) ** 2 for share, value in outcomes)

    @property
    def lead_of_played(self) -> float:
        """By how much the move played beats its rival."""
        played, rival = (line.score.win_chance if line else 0 for line in (self.played, self.rival))
        return played - rival

    def is_rival(self, best: Line) -> bool:
        """Whether the best line of all moves can stand for the best of the other moves."""
        return is_loss(best) or not self.is_played(best.pv[0])

    def is_played(self, move: Move) -> bool:
        return self.move is not None and same_board(self.position, move, self.move)

    def verdict(self) -> Verdict:
        assert self.played
        if self.position.in_setup and not (self.needs_search and self.best.pv):
            return Verdict(judgement=Judgement.SETUP, score=self.played.score)
        verdict = judging.verdict_on(self.position, self.played, self.best, self.others)
        return replace(verdict, difficulty=self.difficulty)


class Hindsight:
    """A review in progress. Its verdicts agree with each other at every pause."""

    def __init__(self, record: Record, engine: Engine | EngineProcess, limit: Limit) -> None:
        self._engine, self._limit, self._result = engine, limit, record.result
        self._turns = [*_turns(record)]
        for turn in self._turns:
            _consult_book(turn, limit)
        self._back_up(len(self._turns) - 1)

    def resume(self, earlier: Sequence[tuple[Verdict, float] | None]) -> None:
        """Go on from each move's earlier verdict and effort. The game may since have changed."""
        known = [(turn, *each) for turn, each in zip(self._turns, earlier, strict=False) if each]
        for turn, verdict, effort in known:
            turn.effort, turn.spent = effort, max(effort, turn.spent)
            turn.others, turn.difficulty = verdict.held, verdict.difficulty
            if verdict.best and turn.is_rival(verdict.best):
                turn.rival = verdict.best
        last = self._turns[-1]
        if earlier and earlier[-1] and last.needs_search:
            verdict, last.effort = earlier[-1]
            last.rival, last.spent = judging.reply_to(verdict), last.effort
        self._back_up(len(self._turns) - 1)
        for turn, verdict, _ in known:
            if turn.played and turn.played.score != verdict.score:
                turn.effort, turn.spent = 0, turn.spent if turn.rival else 0

    def refine(self, effort: float, *, explains: bool) -> Pausing[None]:
        """One pass, which takes about `effort` times the limit for each move.

        With `explains`, it also finds more moves that held, and how hard things were to see.
        """
        due = [ply for ply, turn in enumerate(self._turns) if turn.effort < effort]
        left = effort * max(len(due) - 1, 1)
        while due:
            turn = self._turns[ply := due.pop()]
            share = self._share(ply, due, effort, left)
            if share > turn.spent * _WORTH_REPEATING:
                left -= share * (yield from self._search(turn, share))
                self._back_up(ply)
            if turn.move and explains:
                left -= effort * (yield from self._find_others(turn, effort))
                turn.difficulty = yield from self._difficulty(ply)
            turn.effort = effort
            yield

    def verdicts(self) -> list[Verdict]:
        verdicts = [turn.verdict() for turn in self._turns[:-1]]
        if all(self.efforts()) and (losing := self._losing_move(verdicts)) is not None:
            verdicts[losing] = replace(verdicts[losing], lost_the_game=True)
        return verdicts

    def efforts(self) -> list[float]:
        """For each move, that of the latest pass to come by."""
        return [turn.effort for turn in self._turns[:-1]]

    def _back_up(self, ply: int) -> None:
        for turn, after in zip(self._turns[:ply][::-1], self._turns[ply:0:-1], strict=True):
            assert turn.move
            turn.played = led_by(turn.move, DRAWN if after.is_drawn else after.best)

    def _share(self, ply: int, earlier: Sequence[int], effort: float, left: float) -> float:
        """Every position gets a first look. After that, what is left is shared by weight."""
        turn = self._turns[ply]
        if not turn.spent:
            return effort if turn.needs_search else 0
        if not turn.doubt:
            return 0
        weights = [*self._weights()]
        share = left * weights[ply] / sum(weights[each] for each in (ply, *earlier))
        # A position that only this pass has opened may find the time spent.
        return min(max(share, effort * weights[ply]), effort * _MOST_SHARES)

    def _weights(self) -> Iterator[float]:
        """Each position's doubt, times the number of positions that have their worth from it."""
        heirs = 1
        for turn in self._turns:
            yield turn.doubt * (heirs if turn.lead_of_played < 0 else 1)
            heirs = heirs + 1 if turn.lead_of_played > _CLEARLY_BETTER else 1

    def _search(self, turn: _Turn, share: float) -> Pausing[float]:
        """Find the rival. Returns how much of the share that took."""
        limit, until_proven = scaled(self._limit, share), turn.spent > 0
        search = partial(advise, self._engine, turn.game, limit, until_proven=until_proven)
        lines, used = list[Line](), 0.0
        # The prover is quicker to show that every move loses than that all but one do.
        if not turn.played or is_loss(turn.played):
            lines, used = yield from search()
        if turn.move and not (lines and turn.is_rival(lines[0])):
            lines, more = yield from search(without=[turn.move])
            used += more
        turn.rival, turn.spent = lines[0] if lines else None, share
        return used

    def _find_others(self, turn: _Turn, effort: float) -> Pausing[float]:
        """After an error, look for more moves that hold. Returns the share of the effort taken."""
        if not (turn.move and turn.verdict().judgement.is_error) or turn.position.in_setup:
            return 0
        limit, known = scaled(self._limit, effort * _OTHERS_SHARE), [turn.move, turn.best.pv[0]]
        turn.others, used = yield from advise(
            self._engine, turn.game, limit, _OTHERS, without=known, until_proven=True
        )
        return used * _OTHERS_SHARE

    def _difficulty(self, ply: int) -> Pausing[Difficulty | None]:
        turn, after = self._turns[ply : ply + 2]
        verdict = turn.verdict()
        if turn.move and verdict.judgement.is_error:
            return (yield from error_difficulty(turn.game, turn.move, verdict))
        if verdict.best is None or after.is_drawn:
            return None
        return (yield from lead_difficulty(after.game, after.best.score))

    def _losing_move(self, verdicts: Sequence[Verdict]) -> int | None:
        """The loser's costliest error from which he never recovered. It may be a set-up."""
        end = self._turns[-1]
        chance = 0.5 if end.is_drawn else end.best.score.win_chance
        loser = end.position.turn if chance < 0.5 else end.position.turn.opponent
        hopeless = {WIN_FOR[loser.opponent]: STILL_ALIVE, UNFINISHED: LEAST_ERROR}
        if min(chance, 1 - chance) >= hopeless.get(self._result, 0):
            return None
        costs: dict[int, float] = {}
        for ply, (turn, verdict) in enumerate(zip(self._turns, verdicts, strict=False)):
            if turn.position.turn is loser:
                before = turn.best.score.win_chance
                costs = {} if before >= STILL_ALIVE else costs
                costs[ply] = before - verdict.score.win_chance
        return max(
            (ply for ply in costs if costs[ply] >= LEAST_ERROR), key=costs.__getitem__, default=None
        )


def _turns(record: Record) -> Iterator[_Turn]:
    game = Game(record.start)
    for move in (*record.moves, None):
        is_drawn = not game.position.winner and game.outcome() is not None
        if is_drawn:
            game = Game(game.position)
        yield _Turn(game.position, move, (game, len(game.moves)), is_drawn)
        if move:
            game = follow(game, move)


def _consult_book(turn: _Turn, limit: Limit) -> None:
    """Take the book's best other move as the rival, until a longer search than the book's is due.

    The book need not list every move, so it cannot show that all lose. A set-up for which it has no
    rival is taken to have an even one.
    """
    others = (entry for entry in book_moves(turn.position) if not turn.is_played(entry.move))
    entry = next(others, None)
    if entry and not is_loss(rival := Line(entry.score, (entry.move,))):
        nodes = limit.nodes or (limit.time or 0) * _NODES_PER_SECOND
        turn.rival = rival
        turn.spent = entry.nodes / nodes if nodes and entry.nodes else math.inf
    elif turn.position.in_setup:
        turn.rival = DRAWN

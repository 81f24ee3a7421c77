"""Reviewing a game: what each move was worth, and what would have been better.

A move is valued by a search of the position after it. One that looks bad is then measured against
its rivals, each valued in the same way, so that no player is blamed for the engine's horizon. If
the rivals are as bad, it was the move before that the engine misjudged, and that one is put right.
"""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from threading import Event

from gyges_engine.analysis.adviser import best_lines
from gyges_engine.analysis.openings import BookMove, book_moves
from gyges_engine.book.proven_openings import ProvenOpening, proof_after
from gyges_engine.engine import Engine, Limit, Line, Score
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Side
from gyges_engine.game.position import advance
from gyges_engine.protocol import EngineProcess
from gyges_engine.records import Node, Record, Verdict
from gyges_engine.records.record import follow
from gyges_engine.records.verdict import Judgement

RIVALS = 4
"""How many other moves a doubtful one is measured against."""

PLAIN_WIN = 5
"""Passing up a win of more plies is no error while the game still looks won."""
PLAIN_LOSS = 12
"""Allowing a win of more plies is no error if the game looked lost anyway, because the other
moves' losses may only be harder to prove."""

_ROUNDING = 1e-9
_EVEN = Score(cp=0)
_CARELESS = Score(win=-2)
_SEEMS_WON = Score(cp=1000)
"""The score of a move after which each reply that was tried loses, which is not a proof."""
_COSTS = {Judgement.BLUNDER: 0.3, Judgement.MISTAKE: 0.2, Judgement.INACCURACY: 0.1}
"""The least winning chance that each kind of error gives away."""


@dataclass(frozen=True, kw_only=True)
class MoveReview(Verdict):
    """The verdict on one move, with the move and its place in the game."""

    ply: int
    """From 1, set-ups included."""
    position: Position
    """Before the move."""
    move: Move

    @classmethod
    def of(cls, node: Node) -> MoveReview | None:
        """The review that a node keeps, if it has a verdict."""
        if not (node.verdict and node.parent and node.move):
            return None
        place = node.parent.position
        return cls(ply=node.ply, position=place, move=node.move, **vars(node.verdict))

    @property
    def verdict(self) -> Verdict:
        """The review without the move and its place, as a node keeps it."""
        return Verdict(**{field.name: getattr(self, field.name) for field in fields(Verdict)})

    @property
    def south_chance(self) -> float:
        """South's expected result after the move, from 0 to 1."""
        chance = self.score.win_chance
        return chance if self.position.turn is Side.SOUTH else 1 - chance

    @property
    def book(self) -> BookMove | None:
        """What the book thinks of this set-up."""
        return next((each for each in book_moves(self.position) if each.move == self.move), None)

    @property
    def book_best(self) -> BookMove | None:
        """The book's first choice in place of this set-up."""
        return next(iter(book_moves(self.position)), None)

    @property
    def proven(self) -> ProvenOpening | None:
        """The proven pair that this set-up completes, or one that refutes it."""
        return proof_after(self.position, self.move.setup) if self.move.setup else None


def review_game(
    game: Record | Game, engine: Engine | EngineProcess, limit: Limit, *, stop: Event | None = None
) -> Generator[MoveReview, None, None]:
    """Judge each move in turn. `limit` is for one search: a move takes one, and an error up to six.

    A verdict is ready when the reply is judged too. Setting `stop`, from any thread, ends the
    review when the search under way does.
    """
    stop = stop or Event()
    reviewer = _Reviewer(engine, limit, stop)
    if isinstance(engine, Engine):
        engine.new_game()
    else:
        engine.new_game(game.rules)
    current, last = Game(game.start), None
    with contextlib.suppress(_Stopped):
        for ply, move in enumerate(game.moves, start=1):
            if was_drawn := current.outcome():  # The players went on after a third repetition.
                current = Game(current.position)
            review = reviewer.review(ply, current, move)
            if last:
                yield last if was_drawn else _with_hindsight(last, review)
            current, last = follow(current, move), review
        if last and not stop.is_set():
            yield last


def with_review(
    record: Record, reviews: Iterable[MoveReview], annotator: str | None = None
) -> Record:
    """The record with each review as its move's verdict, and with the tag `Annotator` if given."""
    root = record.tree()
    line = {(node.ply, record.positions[node.ply - 1], node.move): node for node in root.mainline()}
    for review in reviews:
        if not (node := line.get((review.ply, review.position, review.move))):
            raise GygesError(f"the review of {review.move} at ply {review.ply} is of another game")
        node.verdict = review.verdict
    tags = {**record.tags, "Annotator": annotator} if annotator else record.tags
    return replace(record, tags=tags).with_tree(root, copy=False)


class _Stopped(Exception):
    pass


class _Reviewer:
    def __init__(self, engine: Engine | EngineProcess, limit: Limit, stop: Event) -> None:
        self._engine, self._limit, self._stop = engine, limit, stop
        self._expected: tuple[Position, Line] | None = None
        """The search that valued the last move also gives the best answer to it."""

    def review(self, ply: int, game: Game, move: Move) -> MoveReview:
        position = game.position
        expected, played = self._expected, self._value(game, move)
        self._expected = _reply_line(played, position)
        review = MoveReview(
            ply=ply, position=position, move=move, judgement=Judgement.SETUP, score=played.score
        )
        if position.in_setup and played.score != _CARELESS:
            return review
        best = expected[1] if expected and expected[0] == position else self._best(game, played)
        seems_missed = _is_win(best.score) and not _is_win(played.score)
        if seems_missed and _same_board(position, played, best):
            played, self._expected = best, _reply_line(best, position)  # The move is proven to win.
        rivals: list[Line] = []
        # Even the engine's own choice is doubtful if it now looks worse than it did.
        if _by_score(played, best).is_error or position.in_setup:
            rivals = self._rivals(game, best, move)
            best = max([played, *rivals], key=_sort_key)
        else:
            best = max([best, played], key=_sort_key)
        return _judged(review, played, best, rivals)

    def _best(self, game: Game, played: Line) -> Line:
        return self._search(game, 1)[0] if game.outcome() is None else played

    def _rivals(self, game: Game, best: Line, played: Move) -> list[Line]:
        """The likeliest other moves, best first. An estimate is checked from the next position."""
        position = game.position
        lines = {advance(position, line.pv[0]): line for line in self._search(game, RIVALS)}
        if _is_win(best.score):  # A search for several lines sees less far.
            lines[advance(position, best.pv[0])] = best
        lines.pop(advance(position, played), None)
        valued = [
            self._value(game, line.pv[0]) if line.score.win is None else line
            for line in lines.values()
        ]
        return sorted(valued, key=_sort_key, reverse=True)

    def _value(self, game: Game, move: Move) -> Line:
        """The move, the best play after it, and what that is worth to the mover."""
        if move.is_goal:
            return Line(Score(win=1), (move,))
        after = follow(game.copy(), move)
        if after.position.in_setup or after.outcome():
            return Line(_EVEN, (move,))
        reply = self._search(after, 1)[0]
        return Line(_negated(reply.score, +1), (move, *reply.pv), shortest=reply.shortest)

    def _search(self, game: Game, count: int) -> list[Line]:
        """The best lines. Goal moves are found here, so that no engine can overlook one."""
        moves = [] if game.position.in_setup else game.position.legal_moves()
        lines = [Line(Score(win=1), (move,)) for move in moves if move.is_goal]
        if not (lines or self._stop.is_set()):
            lines = best_lines(self._engine, game, self._limit, count)
        if self._stop.is_set():
            raise _Stopped
        return [replace(line, bound=None) for line in lines[:count]]


def _judged(review: MoveReview, played: Line, best: Line, rivals: Sequence[Line]) -> MoveReview:
    position = review.position
    judgement = Judgement.BLUNDER if position.in_setup else _judge(position, played, best)
    held = (line for line in rivals if not _judge(position, line, best).is_error)
    return replace(
        review,
        judgement=judgement,
        score=played.score,
        best=played if judgement is Judgement.BEST else best,
        refutation=played.pv[1:] if judgement.is_error else (),
        held=tuple(held) if judgement.is_error else (),
    )


def _with_hindsight(review: MoveReview, reply: MoveReview) -> MoveReview:
    """Raise a move's score if the reply's review shows that even the best reply was worse."""
    fall = 1 - review.score.win_chance - reply.score.win_chance
    is_explained = fall < reply.cost + _ROUNDING or not _by_cost(fall).is_error
    if is_explained or reply.best is None or review.score.cp is None:
        return review
    score = _SEEMS_WON if reply.best.score.cp is None else _negated(reply.best.score, +1)
    if review.best is None:
        return replace(review, score=score)
    played = Line(score, (review.move, *reply.best.pv))
    return _judged(review, played, max([played, review.best], key=_sort_key), review.held)


def _same_board(position: Position, one: Line, other: Line) -> bool:
    """Whether two lines begin with moves that give the same board."""
    return advance(position, one.pv[0]) == advance(position, other.pv[0])


def _judge(position: Position, played: Line, best: Line) -> Judgement:
    judgement = _by_score(played, best)
    is_best = played.pv[0].is_goal or _same_board(position, played, best)
    return Judgement.BEST if is_best and judgement is not Judgement.LOST else judgement


def _by_score(played: Line, best: Line) -> Judgement:
    if _is_loss(best.score) and _is_loss(played.score):
        return Judgement.LOST
    if played.pv[0].is_goal:
        return Judgement.BEST
    cost = best.score.win_chance - played.score.win_chance
    if best.pv[0].is_goal:
        return Judgement.MISSED_WIN
    if _is_win(best.score) and not _is_win(played.score):
        is_plain = (best.score.win or 0) <= PLAIN_WIN
        if is_plain or cost >= _COSTS[Judgement.INACCURACY]:
            return Judgement.MISSED_WIN
    if played.score == _CARELESS:
        return Judgement.BLUNDER
    if _is_loss(played.score) and -(played.score.win or 0) <= PLAIN_LOSS:
        cost = max(cost, _COSTS[Judgement.MISTAKE])
    return _by_cost(cost)


def _by_cost(cost: float) -> Judgement:
    return next((error for error, least in _COSTS.items() if cost >= least), Judgement.GOOD)


def _reply_line(line: Line, position: Position) -> tuple[Position, Line] | None:
    """The position after the line's first move, and the line from there."""
    move, *rest = line.pv
    reply = replace(line, score=_negated(line.score, -1), pv=tuple(rest))
    return (advance(position, move), reply) if rest else None


def _negated(score: Score, plies: int) -> Score:
    """The same score for the other side, that many plies further from the end."""
    if score.win is None:
        return Score(cp=-(score.cp or 0))
    return Score(win=-(score.win + plies) if score.win > 0 else plies - score.win)


def _sort_key(line: Line) -> tuple[float, int]:
    """Among proven results, a quick win and a slow loss are worth more."""
    return line.score.win_chance, -(line.score.win or 0)


def _is_win(score: Score) -> bool:
    return score.win is not None and score.win > 0


def _is_loss(score: Score) -> bool:
    return score.win is not None and score.win <= 0

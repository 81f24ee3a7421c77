"""The search driver: iterative deepening, in turns with the prover if the search is an analysis.

It is a generator, and starts no thread unless it has further searchers. Turns are counted in nodes,
so one thread repeats its result under a node or a depth limit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gyges_engine.engine.analysis import Analysis, score_from_kernel
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.engine.helpers import helping
from gyges_engine.engine.openings import proven_opening
from gyges_engine.engine.root import PlayRoot, Root, Variation
from gyges_engine.engine.search import Steps
from gyges_engine.engine.setups import setup_root
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.engine.steps import STEP_NODES, STEP_SECONDS, Pace, Pausing, PausingSearcher
from gyges_engine.engine.table_proofs import TableProofs
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Side
from gyges_engine.game.lines import positions_along, repeats
from gyges_engine.game.score import ALWAYS_SHORTEST, Bound, Line
from gyges_engine.kernel.api.scores import DRAW, PROVEN
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.prover.lazy import LazyProver
from gyges_engine.prover.proofs import Proofs, key, seen_twice
from gyges_engine.prover.prover import Prover
from gyges_engine.prover.questions import Question, Questions

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Searcher

DEPTH_PER_PLY_OF_A_WIN = 4
"""Once a result is proven, a shorter one is looked for until the depth is this many times its
length. By then reductions hide next to nothing in so short a tree."""
HEAD_START = 20_000
"""The search has so many nodes to itself before the prover's first turn."""
PROVER_SHARE = 2
"""While it has a question, the prover gets so many nodes for each of the search's. It takes no part
in play, where an even split of the nodes lost 21 ± 15 Elo."""
NODES_TO_SHORTEN_A_MATE = 2_000_000
"""A first proof can be twice as long as the win."""
_NO_NODE_LIMIT = (1 << 63) - 1


@dataclass
class _PlayingOn:
    """The search of a player who will not draw, which has turns while the best line repeats."""

    spec: SearchSpec
    best: list[Variation] = field(default_factory=list)
    depth: int = 0
    nodes: int = 0
    is_due: bool = False


class Driver:
    """One search. The first searcher decides, and any others are helpers."""

    def __init__(
        self,
        spec: SearchSpec,
        clock: TimeManager,
        memory: Memory,
        searchers: Sequence[Searcher],
        proofs: Proofs,
        prover: LazyProver,
        *,
        has_threads: bool,
    ) -> None:
        self._spec, self._clock, self._memory, self._searchers = spec, clock, memory, searchers
        self._proofs, self._prover = proofs, prover
        position, limit, drawn = spec.game.position, spec.limit, seen_twice(spec.game)
        memory.begin(position.rules.flags, key(position)[1], drawn, _kernel_contempt(spec))
        memory.use_threads(len(searchers))
        proofs.begin(position, drawn)
        for searcher in searchers:
            searcher.begin()
        self._table, self._opening = TableProofs(memory, position), proven_opening(spec.game)
        self._questions = Questions(position, spec.root_moves, proofs) if spec.prove else None
        self._node_limit = min(limit.nodes or _NO_NODE_LIMIT, _NO_NODE_LIMIT)
        self._is_repeatable = not clock.has_deadline and bool(limit.nodes or limit.depth)
        # Clients ask for `go depth 99` where they mean a search that lasts until `stop`.
        is_unbroken = self._is_repeatable and (limit.nodes or limit.depth != MAX_DEPTH)
        self._pace = Pace(clock, memory, pauses=not (has_threads or is_unbroken))
        self._main = PausingSearcher(searchers[0], self._pace)

        self._best: list[Variation] = []
        self._exact: list[Variation] = []
        """The best of the last depth that was finished."""
        self._depth = self._stable_depths = 0
        self._next_depth: int | None = 1
        """None once the search has nothing more to do."""
        self._is_stale = False
        """A line has been proven lost, and the search has yet to find what takes its place."""
        self._has_mate = False
        self._playing_on = _PlayingOn(replace(spec, multipv=1, contempt=MAX_CONTEMPT))

    def halt(self) -> None:
        """End the search, from any thread."""
        self._memory.stop()
        self._prover.stop()

    def run(self) -> Steps:
        self._root = self._new_root()
        yield from self._search()
        has_turns = self._questions or self._spec.play_on_line
        while has_turns and self._best and not self._is_over():
            if self._playing_on.is_due:
                yield from self._play_on()
            elif self._questions and (prover := self._prover_if_due()):
                yield self._prove(self._questions, prover)
            elif self._next_depth and not self._is_over():
                yield from self._search()
            else:
                break
        return self._analysis()

    def _new_root(self, spec: SearchSpec | None = None) -> Root:
        spec = spec or self._spec
        if spec.game.position.in_setup:
            return setup_root(spec, self._memory.network, self._pace)
        return PlayRoot(spec, self._proofs, self._table)

    # The search's turn

    def _search(self) -> Iterator[Analysis | None]:
        """Deepen until it is the prover's turn. A depth that runs long is broken off for it."""
        main, *helpers = self._searchers
        share = -(-(self._node_limit - self._nodes) // len(self._searchers))
        for helper in helpers:
            helper.allow(share)
        end = main.nodes + share
        with helping(helpers, self._new_root) as release_helpers:
            while self._next_depth:
                if self._best:
                    release_helpers()
                turn = max(main.nodes, HEAD_START) if self._open_questions() else share
                self._main.allow(min(end - main.nodes, turn))
                if finished := (yield from self._deepen(self._next_depth)):
                    yield self._analysis() if self._spec.reports_depths else None
                self._note_mate()
                if not finished or self._is_over():
                    break
                if self._playing_on.is_due or self._prover_if_due():
                    break

    def _deepen(self, depth: int) -> Pausing[bool]:
        """Search one depth. Returns whether it was finished, and found a move."""
        before = self._best
        best, finished = yield from self._root.iterate(self._main, depth, before)
        if not (finished and best):
            keeps_a_win = before and before[0].value >= max(PROVEN, best[0].value)
            self._best = before if keeps_a_win else best
            return False
        is_stable = self._exact and self._exact[0].moves[0] == best[0].moves[0]
        self._stable_depths = self._stable_depths + 1 if is_stable else 0
        self._best, self._exact, self._depth, self._is_stale = best, best, depth, False
        self._playing_on.is_due = self._spec.play_on_line and self._line(best[0]).repeats
        self._next_depth = None if self._is_deep_enough() or self._is_answered() else depth + 1
        return True

    def _is_deep_enough(self) -> bool:
        limit, saves_time = self._spec.limit, self._clock.can_save_time
        if self._depth >= min(limit.depth or MAX_DEPTH, limit.mate or MAX_DEPTH):
            return True
        if limit.mate and self._best[0].value > 0 and 0 < self._best[0].plies <= limit.mate:
            return True
        if saves_time and self._root.forced:
            return True
        if not all(variation.plies for variation in self._best):
            return False
        # A win in 1 or 3, or a loss in 2, has nothing shorter that the first ply would have missed.
        plies = max(variation.plies for variation in self._best)
        enough = plies if saves_time else plies * DEPTH_PER_PLY_OF_A_WIN
        return self._root.is_settled or plies <= 3 or self._depth >= enough

    def _play_on(self) -> Iterator[Analysis | None]:
        """Catch up with the search's depth, on one thread and in at most half of its nodes."""
        state, main = self._playing_on, self._searchers[0]
        root, began = self._new_root(state.spec), main.nodes
        share = max(began - 2 * state.nodes, HEAD_START)
        self._main.allow(min(share, self._node_limit - self._nodes))
        self._memory.use_contempt(_kernel_contempt(state.spec))
        while state.depth < self._depth:
            best, finished = yield from root.iterate(self._main, state.depth + 1, state.best)
            if not finished:
                break
            state.best, state.depth = best, state.depth + 1
        self._memory.use_contempt(_kernel_contempt(self._spec))
        state.nodes, state.is_due = state.nodes + main.nodes - began, False
        yield self._analysis() if self._spec.reports_depths else None

    # The prover's turn

    def _open_questions(self) -> dict[Question, int]:
        if self._questions is None or self._is_stale or not self._best:
            return {}
        lines, mate = [*map(self._line, self._best)], self._spec.limit.mate
        if mate and not self._has_mate:
            return self._questions.about_mate(lines[0], mate)
        return self._questions.about_lines(lines[:1] if mate else lines)

    def _prover_if_due(self) -> Prover | None:
        if self._questions is None:
            return None
        limit, searched = self._spec.limit, self._searched
        is_owed = searched >= HEAD_START and self._nodes - searched < PROVER_SHARE * searched
        # A depth does not bound the prover, so under one it gets no more than its share.
        is_bounded = limit.depth is None or 0 < (limit.mate or 0) <= limit.depth
        if not ((is_owed or (is_bounded and not self._next_depth)) and self._open_questions()):
            return None
        return self._prover.get(wait=self._is_repeatable or not self._next_depth)

    def _prove(self, questions: Questions, prover: Prover) -> Analysis | None:
        """Returns the analysis if its lines have changed."""
        shown, left = self._lines(), self._node_limit - self._nodes
        if self._pace.pauses:
            seconds = min(STEP_SECONDS, self._clock.remaining)
            prover.begin(nodes=min(left, STEP_NODES), seconds=seconds)
        else:
            prover.begin(nodes=left)
        if questions.take_turn(prover, self._open_questions(), self._table.store):
            self._take_proofs()
        if not self._is_stale and self._is_answered():
            self._next_depth = None
        changed = [(line, line.shortest) for line in self._lines()]
        return None if changed == [(line, line.shortest) for line in shown] else self._analysis()

    def _take_proofs(self) -> None:
        """A move that is proven leaves the search's root."""
        self._root = root = PlayRoot(self._spec, self._proofs, self._table)
        if (best := root.revised(self._best)) is None:
            self._is_stale, self._next_depth = True, self._depth
            return
        self._best = best
        if root.is_settled:
            self._next_depth = None
        self._note_mate()

    def _note_mate(self) -> None:
        mate = self._spec.limit.mate
        if not (mate and self._questions and self._best) or self._has_mate:
            return
        if 0 < self._best[0].plies <= mate:
            self._node_limit = min(self._node_limit, self._nodes + NODES_TO_SHORTEN_A_MATE)
            self._has_mate, self._next_depth = True, None

    def _is_answered(self) -> bool:
        """Whether the prover has settled all that was asked for."""
        if self._questions is None:
            return False
        if self._spec.limit.mate is None:
            return all(line.shortest for line in self._lines())
        return not self._open_questions()

    # The limits

    @property
    def _searched(self) -> int:
        return sum(searcher.nodes for searcher in self._searchers)

    @property
    def _nodes(self) -> int:
        return self._searched + (self._questions.nodes if self._questions else 0)

    def _is_over(self) -> bool:
        return (
            self._memory.is_stopped
            or self._nodes >= self._node_limit
            or not self._clock.allows_next_depth(self._stable_depths)
        )

    # The report

    def _line(self, variation: Variation) -> Line:
        if (opening := self._opening) and opening.plies % 2 == 0:
            lost = Variation.proven(opening.plies, variation.moves[:1])
            variation = min(variation, lost, key=lambda each: each.value)
        # A proof holds whether or not its depth was finished.
        is_bound = not (variation.plies or variation in self._exact)
        return _as_line(self._spec, variation, "lower" if is_bound else None)

    def _line_that_plays_on(self) -> Line | None:
        spec, best = self._playing_on.spec, self._playing_on.best
        if best and best[0].value > spec.draw and self._line(self._best[0]).repeats:
            return _as_line(spec, best[0])
        return None

    def _lines(self) -> tuple[Line, ...]:
        lines = map(self._line, self._best)
        if (questions := self._questions) is None:
            return tuple(lines)
        ranked = enumerate(lines)
        return tuple(replace(each, shortest=questions.is_shortest(each, n)) for n, each in ranked)

    def _analysis(self) -> Analysis:
        deepest = max(1, *(searcher.deepest_ply for searcher in self._searchers))
        return Analysis(
            lines=self._lines(),
            depth=self._depth,
            seldepth=deepest if self._best else 0,
            nodes=self._nodes,
            time=self._clock.elapsed,
            hashfull=self._memory.hashfull(),
            plays_on=self._line_that_plays_on(),
        )


def _kernel_contempt(spec: SearchSpec) -> int:
    """For the side that moves at the kernel's root. After the set-ups, that is South."""
    position = spec.game.position
    return -spec.contempt if position.in_setup and position.turn is Side.NORTH else spec.contempt


def _as_line(spec: SearchSpec, variation: Variation, bound: Bound | None = None) -> Line:
    """A draw, by repetition or for want of a move, is reported at 0 whatever the contempt."""
    value, moves = variation
    is_repetition = value == spec.draw and repeats(spec.game, moves)
    is_blocked = value == spec.draw and not positions_along(spec.game, moves)[-1].legal_moves()
    return Line(
        score_from_kernel(DRAW if is_repetition or is_blocked else value),
        moves,
        bound,
        shortest=0 < variation.plies <= ALWAYS_SHORTEST,
        repeats=is_repetition,
    )

"""The engine: its settings, its memory, and the way to start a search."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.engine.control import Control
from gyges_engine.engine.driver import Driver
from gyges_engine.engine.limit import Limit, check_range
from gyges_engine.engine.memory import check_hash_size, check_threads, no_room
from gyges_engine.engine.openings import asks_for_a_move, book_line
from gyges_engine.engine.search import Search, SteppedSearch, Steps
from gyges_engine.engine.setups import varied_setups
from gyges_engine.engine.skill import FULL_SKILL, LEVELS, play
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.errors import LimitError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.legality import query
from gyges_engine.game.move import split_moves
from gyges_engine.game.score import Score
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import new_parameters
from gyges_engine.limits import MAX_MULTIPV
from gyges_engine.network import Weights, shipped_weights
from gyges_engine.prover.lazy import LazyProver
from gyges_engine.prover.proofs import Proofs
from gyges_engine.threads import HAS_THREADS, needing_threads, try_threads

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Searcher

HAND_WRITTEN = "hand-written"

_engines: WeakSet[Engine] = WeakSet()


def _after_fork() -> None:
    for engine in _engines:
        engine._make_locks()  # The threads that held the old ones are gone.


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


def _read_weights(path: str | os.PathLike[str] | None) -> Weights:
    if path == HAND_WRITTEN:
        return Weights()
    return Weights.load(path) if path else shipped_weights()


class Engine:
    """Chooses moves, and keeps its hash table and its proofs from one search to the next.

    It does one thing at a time: a search, or a change to the table, waits for the search before.
    Making an engine is free. The kernel is loaded by `prepare`, or else by the first search.
    A copy, or an unpickled engine, has the same settings and an empty table of its own.
    """

    def __init__(
        self,
        *,
        hash_mb: int = 64,
        threads: int = 1,
        move_overhead: float = 0.01,
        eval_file: str | os.PathLike[str] | None = None,
        own_book: bool = False,
        skill: int = FULL_SKILL,
        contempt: int = 0,
        play_on_line: bool = False,
        seed: int | None = None,
    ) -> None:
        """`seed` fixes the chance in the choice of set-ups and in the mistakes of a lower skill.

        Without it, they differ from one engine to the next only in searches that run on time.
        """
        self._begin_empty()
        self.move_overhead = move_overhead
        self.threads = threads
        self.own_book = own_book
        """Whether a limited search for one move takes its set-up and first moves from the book."""
        self.skill = skill
        self.contempt = contempt
        self.play_on_line = play_on_line
        """Whether a search whose best line only repeats also looks for `Analysis.plays_on`."""
        self._untimed_random = Random(seed or 0)
        self._timed_random = Random() if seed is None else self._untimed_random
        self._hash_mb = check_hash_size(hash_mb)
        self._parameters = new_parameters()
        self._weights = None if eval_file is None else _read_weights(eval_file)

    def _begin_empty(self) -> None:
        self._memory: Memory | None = None
        self._searchers: list[Searcher] = []
        self._table_is_used = False
        self._table_skill = FULL_SKILL
        self._forget_proofs()
        self._make_locks()
        _engines.add(self)

    def _forget_proofs(self) -> None:
        self._proofs, self._prover = Proofs(), LazyProver()

    def _make_locks(self) -> None:
        self._working = threading.Lock()
        self._working_thread: int | None = None

    def __getstate__(self) -> dict[str, Any]:
        own = "_memory", "_searchers", "_proofs", "_prover", "_working"
        state = {name: value for name, value in vars(self).items() if name not in own}
        chance = deepcopy({name: state[name] for name in ("_untimed_random", "_timed_random")})
        return state | chance

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._begin_empty()

    @property
    def weights(self) -> Weights:
        """Internal: the network in use. It stays whole for whoever holds it."""
        return self._weights or shipped_weights()

    def tune(self, **changes: int) -> None:
        """Internal: search with the table's parameters, but for these."""
        with self._alone():
            self._parameters = new_parameters(**changes)
            if self._memory is not None:
                self._memory.use_parameters(self._parameters)

    @property
    def hash_mb(self) -> int:
        return self._hash_mb

    @property
    def move_overhead(self) -> float:
        """Seconds that each move loses on its way to the clock."""
        return self._move_overhead

    @move_overhead.setter
    def move_overhead(self, seconds: float) -> None:
        if not (isinstance(seconds, Real) and 0 <= seconds <= sys.float_info.max):
            raise LimitError(f"move_overhead must be a number of seconds from 0, not {seconds!r}")
        self._move_overhead: float = float(seconds)

    @property
    def threads(self) -> int:
        """With more than one, a search no longer gives the same result every time."""
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        self._threads = check_threads(count, held=len(self._searchers))

    @property
    def skill(self) -> int:
        """From 0, which a beginner can beat, to 20, which is full strength."""
        return self._skill

    @skill.setter
    def skill(self, level: int) -> None:
        self._skill = check_range("skill", level, 0, FULL_SKILL)

    @property
    def contempt(self) -> int:
        """How many cp behind the engine plays on rather than draw. Below 0, it seeks a draw."""
        return self._contempt

    @contempt.setter
    def contempt(self, cp: int) -> None:
        self._contempt = check_range("contempt", cp, -MAX_CONTEMPT, MAX_CONTEMPT)

    def set_hash(self, megabytes: int) -> None:
        """Resize the table, which empties it. After an error it is as it was."""
        with self._alone():
            megabytes = check_hash_size(megabytes, freed=self._hash_mb if self._memory else 0)
            if self._memory is not None and megabytes != self._hash_mb:
                try:
                    self._memory.resize(megabytes)
                except MemoryError:
                    raise no_room(megabytes) from None
                self._forget_proofs()
            self._hash_mb = megabytes

    def set_eval_file(self, path: str | os.PathLike[str] | None) -> None:
        """Evaluate with the network in a file, with `"hand-written"`, or for None as by default.

        After a FileError the evaluation is as it was.
        """
        weights = _read_weights(path)
        with self._alone():
            self._weights = weights
            if self._memory is not None:
                self._memory.use_network(*weights.for_kernel)
            self._clear()

    def clear_hash(self) -> None:
        """Forget all earlier searches."""
        with self._alone():
            self._clear()

    new_game = clear_hash

    def prepare(self) -> None:
        """Load the kernel and allocate memory now, so that no search has to."""
        with self._alone():
            self._prepare(self._threads)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self._refuse_within_a_search()
        with self._working:
            self._working_thread = threading.get_ident()
            try:
                yield
            finally:
                self._working_thread = None

    def _refuse_within_a_search(self) -> None:
        if self._working_thread == threading.get_ident():
            raise RuntimeError("the engine is busy with a search that this thread runs or steps")

    def _clear(self) -> None:
        if self._memory is not None and self._table_is_used:
            self._memory.clear()
            self._forget_proofs()
            self._table_is_used = False

    def _prepare(self, threads: int) -> list[Searcher]:
        memory = self._loaded()
        del self._searchers[self._threads :]
        with needing_threads(threads):
            added = [api.search.Searcher(memory) for _ in range(threads - len(self._searchers))]
            if added and threads > 1:
                try_threads(threads + 1)  # One for each searcher, and one for the clock.
        self._searchers += added
        return self._searchers[:threads]

    def _loaded(self) -> Memory:
        if self._memory is None:
            api.load("rules", "search")
            try:
                self._memory = api.search.Memory(
                    self._hash_mb, self._parameters, *self.weights.for_kernel
                )
            except MemoryError:
                raise no_room(self._hash_mb) from None
        return self._memory

    def evaluate(self, position: Position) -> Score:
        """What the position looks worth to the side to move, without a search."""
        if position.winner:
            return Score(win=0)
        asked = query(position)
        if position.in_setup or not api.rules.has_move(*asked):
            return Score(cp=0)
        if api.rules.can_win(*asked):
            return Score(win=1)
        return Score(cp=api.search.evaluate(self.weights.network, *asked)[0])

    def analyse(
        self,
        position: Position | Game,
        limit: Limit,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move | str] | None = None,
        prove: bool = False,
        on_depth: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Search, and wait for the result. Given a game, the engine minds its repetitions.

        `multipv` asks for that many best moves, each leading to another board. `root_moves`
        restricts the choice. With `prove`, the prover shares the effort once a score is lopsided.
        `on_depth` is called on the search's thread after each depth, and after each proof.
        """
        search = self.start(
            position, limit, multipv=multipv, root_moves=root_moves, prove=prove, on_depth=on_depth
        )
        try:
            analysis = search.wait()
        finally:
            search.stop()
        assert analysis is not None
        return analysis

    def start(
        self,
        position: Position | Game,
        limit: Limit,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move | str] | None = None,
        prove: bool = False,
        ponder: bool = False,
        on_depth: Callable[[Analysis], object] | None = None,
        on_done: Callable[[Analysis], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> Search:
        """As `analyse`, but return at once. With `ponder`, time runs from `Search.ponderhit`.

        `on_done` is called exactly once, with an empty analysis if the search failed. In that
        case `on_error` is called first, with the exception that `Search.wait` will raise.
        """
        spec = _spec(position, limit, multipv, root_moves, prove)
        spec = replace(spec, reports_depths=on_depth is not None)
        stepped = self._stepped(spec, Control(ponder=ponder, has_threads=HAS_THREADS))
        return Search(stepped, on_depth, on_done, on_error)

    def steps(
        self,
        position: Position | Game,
        limit: Limit,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move | str] | None = None,
        prove: bool = False,
        ponder: bool = False,
    ) -> SteppedSearch:
        """As `start`, for an event loop: the caller steps the search, on its own thread alone.

        Under only a node limit or a depth below 64, a step is a whole depth, and the result is that
        of `analyse` with one thread. Otherwise a step searches at most 100,000 nodes.
        """
        spec = _spec(position, limit, multipv, root_moves, prove)
        return self._stepped(spec, Control(ponder=ponder, has_threads=False))

    def _stepped(self, spec: SearchSpec, control: Control) -> SteppedSearch:
        self._refuse_within_a_search()
        spec = replace(spec, contempt=self._contempt, play_on_line=self.play_on_line)
        skill = self._skill if spec.limit.mate is None else FULL_SKILL
        return SteppedSearch(self._choose(spec, skill, self.own_book, control), control)

    def _choose(self, spec: SearchSpec, skill: int, own_book: bool, control: Control) -> Steps:
        """Take a move from the book, or else search at this skill."""
        position = spec.game.position
        if position.winner or spec.root_moves == []:
            return Analysis()
        with self._alone():
            searchers = self._prepare(self._threads if control.has_threads else 1)
            clock = TimeManager(spec.limit, position.turn, self.move_overhead, self._parameters)
            random = self._timed_random if clock.has_deadline else self._untimed_random
            from_book = own_book and asks_for_a_move(spec, clock)
            from_book &= position.in_setup or skill == FULL_SKILL
            if from_book and (line := book_line(spec, clock, len(searchers), random)):
                return Analysis((line,), time=clock.elapsed)
            if position.in_setup:
                spec = varied_setups(spec, random, from_book=from_book)
            self._use_table_at(skill)
            if skill == FULL_SKILL:
                return (yield from self._drive(control, clock, searchers, spec))
            on_one_thread = partial(self._drive, control, clock, searchers[:1])
            spec = replace(spec, prove=False, play_on_line=False)
            return (
                yield from play(LEVELS[skill], spec, on_one_thread, self.weights.network, random)
            )

    def _use_table_at(self, skill: int) -> None:
        if skill < self._table_skill:
            self._clear()  # Or the level would play from a stronger player's memory.
        self._table_is_used, self._table_skill = True, skill

    def _drive(
        self, control: Control, clock: TimeManager, searchers: list[Searcher], spec: SearchSpec
    ) -> Steps:
        if spec.prove:
            settings = spec.game.rules, self.weights, self._hash_mb, len(searchers)
            self._prover.begin(*settings, in_background=control.has_threads)
        memories = self._loaded(), searchers, self._proofs, self._prover
        driver = Driver(spec, clock, *memories, has_threads=control.has_threads)
        with control.attached(clock, driver.halt):
            return (yield from driver.run())


def _spec(
    position: Position | Game,
    limit: Limit,
    multipv: int,
    root_moves: Iterable[Move | str] | None,
    prove: bool,
) -> SearchSpec:
    game = position.copy() if isinstance(position, Game) else Game(position)
    if isinstance(root_moves, str):  # Or it would be read a letter at a time.
        root_moves = split_moves([root_moves])
    return SearchSpec(
        game=game,
        limit=limit,
        multipv=check_range("multipv", multipv, 1, MAX_MULTIPV),
        root_moves=None if root_moves is None else [*map(game.position.parse_move, root_moves)],
        prove=(prove or limit.mate is not None) and not game.position.in_setup,
    )

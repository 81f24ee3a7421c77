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

from gyges_engine.book.proven_openings import is_lost
from gyges_engine.book.setup_book import shipped_book
from gyges_engine.engine.analysis import Analysis, Score
from gyges_engine.engine.deepening import Deepening, Task
from gyges_engine.engine.limit import Limit, check_range
from gyges_engine.engine.memory import check_hash_size, no_room
from gyges_engine.engine.proofs import Proofs
from gyges_engine.engine.proving import Proving
from gyges_engine.engine.search import Search, launch, stoppable
from gyges_engine.engine.skill import FULL_SKILL, LEVELS, play
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.errors import LimitError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.legality import query
from gyges_engine.game.move import split_moves
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import new_parameters
from gyges_engine.limits import MAX_MULTIPV, MAX_THREADS
from gyges_engine.network import Weights, shipped_weights
from gyges_engine.prover.standby import Standby

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Searcher

HAND_WRITTEN = "hand-written"

_OFF_BOOK = 20
"""The book has no tables for options. To vary its games, the engine searches so many of the 90."""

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
        seed: int | None = None,
    ) -> None:
        """`seed` fixes the chance in the choice of set-ups and in the mistakes of a lower skill.

        Without it, they differ from one engine to the next only in searches that run on time.
        """
        self.move_overhead = move_overhead
        self.threads = threads
        self.own_book = own_book
        """Whether a search for one move, with a limit, takes its set-up from the book."""
        self.skill = skill
        self._untimed_random = Random(seed or 0)
        self._timed_random = Random() if seed is None else self._untimed_random
        self._hash_mb = check_hash_size(hash_mb)
        self._parameters = new_parameters()
        self._weights = None if eval_file is None else _read_weights(eval_file)
        self._begin_empty()

    def _begin_empty(self) -> None:
        self._memory: Memory | None = None
        self._searchers: list[Searcher] = []
        self._table_is_used = False
        self._table_skill = FULL_SKILL
        self._forget_proofs()
        self._make_locks()
        _engines.add(self)

    def _forget_proofs(self) -> None:
        self._proofs, self._prover = Proofs(), Standby()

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
        self._threads = check_range("threads", count, 1, MAX_THREADS)

    @property
    def skill(self) -> int:
        """From 0, which a beginner can beat, to 20, which is full strength."""
        return self._skill

    @skill.setter
    def skill(self, level: int) -> None:
        self._skill = check_range("skill", level, 0, FULL_SKILL)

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
        with self._alone():
            self._clear()

    def new_game(self) -> None:
        """Forget all earlier searches."""
        self.clear_hash()

    def prepare(self) -> None:
        """Load the kernel and allocate memory now, so that no search has to."""
        with self._alone():
            self._prepare()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self._refuse_from_callback()
        with self._working:
            self._working_thread = threading.get_ident()
            try:
                yield
            finally:
                self._working_thread = None

    def _refuse_from_callback(self) -> None:
        if self._working_thread == threading.get_ident():
            raise RuntimeError("on_depth runs inside the search, so it cannot use the same engine")

    def _clear(self) -> None:
        if self._memory is not None and self._table_is_used:
            self._memory.clear()
            self._forget_proofs()
            self._table_is_used = False

    def _prepare(self) -> None:
        memory, threads = self._loaded(), self._threads
        del self._searchers[threads:]
        while len(self._searchers) < threads:
            self._searchers.append(api.search.Searcher(memory))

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
        self._refuse_from_callback()
        game = position.copy() if isinstance(position, Game) else Game(position)
        if isinstance(root_moves, str):  # Or it would be read a letter at a time.
            root_moves = split_moves([root_moves])
        allowed = None if root_moves is None else [*map(game.position.parse_move, root_moves)]
        task = Task(
            game=game,
            limit=limit,
            multipv=check_range("multipv", multipv, 1, MAX_MULTIPV),
            root_moves=allowed,
            on_depth=on_depth,
            prove=(prove or limit.mate is not None) and not game.position.in_setup,
        )
        skill = self._skill if limit.mate is None else FULL_SKILL
        run = partial(self._run, task, skill, self.own_book)
        return launch(run, on_done, on_error, ponder=ponder)

    def _run(self, task: Task, skill: int, own_book: bool, search: Search) -> Analysis:
        position = task.game.position
        if position.winner or task.root_moves == []:
            return Analysis()
        with self._alone():
            self._prepare()
            clock = TimeManager(task.limit, position.turn, self.move_overhead, self._parameters)
            random = self._timed_random if clock.has_deadline else self._untimed_random
            from_book = own_book and position.in_setup and _asks_for_a_move(task, clock)
            if from_book and (line := shipped_book().choose(position, random)):
                return Analysis((line,), time=clock.elapsed)
            if position.in_setup and position.rules.two_rows:
                task = replace(task, seed=random.getrandbits(32))
            elif from_book and position.rules.options:
                task = replace(task, root_moves=_some_setups(position, random))
            if skill < self._table_skill:
                self._clear()  # Or it would play from a stronger player's memory.
            self._table_is_used, self._table_skill = True, skill
            self._loaded().use_policy(skill == FULL_SKILL)  # The levels are rated without it.
            if skill == FULL_SKILL:
                return self._deepen(search, clock, self._searchers, task)
            task = replace(task, prove=False)
            on_one_thread = partial(self._deepen, search, clock, self._searchers[:1])
            return play(LEVELS[skill], task, on_one_thread, self.weights.network, random)

    def _deepen(
        self, search: Search, clock: TimeManager, searchers: list[Searcher], task: Task
    ) -> Analysis:
        parts = task, self._loaded(), searchers, clock, self._proofs
        if task.prove:
            self._prover.begin(task.game.rules, self._hash_mb, len(searchers))
        deepening = Proving(*parts, self._prover) if task.prove else Deepening(*parts)
        with stoppable(search, clock, deepening.halt):
            return deepening.run()


def _some_setups(position: Position, random: Random) -> list[Move]:
    moves = position.legal_moves()
    playable = [move for move in moves if not is_lost(position, move.setup or ())] or moves
    return random.sample(playable, min(len(playable), _OFF_BOOK))


def _asks_for_a_move(task: Task, clock: TimeManager) -> bool:
    """Whoever wants several lines, certain moves, a proof or an endless search is analysing."""
    limit = task.limit
    has_an_end = clock.has_deadline or bool(limit.depth or limit.nodes)
    return has_an_end and task.multipv == 1 and task.root_moves is None and limit.mate is None

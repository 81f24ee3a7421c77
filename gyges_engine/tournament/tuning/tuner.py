"""Running a tuning: hand out pairs of games, and move the values as each comes back.

Pairs that are under way at the same time start from the same values, and each moves the latest.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from pathlib import Path

from gyges_engine.jobs import Journal, check_same_settings
from gyges_engine.tournament.config.request import Request, read_request
from gyges_engine.tournament.config.settings import RANDOM, Settings
from gyges_engine.tournament.config.stored import BOOK, check_comparable
from gyges_engine.tournament.config.stored import LOG as MATCH_LOG
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Arena, Reply
from gyges_engine.tournament.play.entry import resolve_settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.schedule import Fixture
from gyges_engine.tournament.play.workers import Workers
from gyges_engine.tournament.tuning import spsa
from gyges_engine.tournament.tuning.folder import CHART, LOG, Plan, Step, read_plan, read_tuning
from gyges_engine.tournament.tuning.parameters import read_parameters

_DEFAULT_PAIRS = 1000
_MOST_FORFEITED = 20
"""A run stops after so many pairs in a row of which both games were forfeited."""


def read_tuning_request(
    command: str | None, flags: Mapping[str, object], options: Sequence[str], folder: str | None
) -> Request:
    """The match between two copies of the engine. With no command, the stored one."""

    def stored(out: Path) -> Settings | None:
        if plan := read_plan(out):
            return plan.match
        if (out / MATCH_LOG.file_name).exists():
            raise MatchError(f"{out} holds a match: choose another folder")
        if command is None:
            raise MatchError("name an engine, or give --out the folder of a tuning to go on with")
        return None

    if command == RANDOM:
        raise MatchError("random has nothing to tune")
    request = read_request(
        [] if command is None else [command] * 2,
        flags,
        options=options,
        assignments=[f"{copy}.folder={folder}" for copy in (1, 2) if folder],
        stored=stored,
    )
    games = request.earlier.games if request.earlier else 2 * _DEFAULT_PAIRS
    if flags.get("games") is None:
        request = replace(request, settings=replace(request.settings, games=games))
    if request.as_new and request.earlier:  # The new build takes over: no game is rated.
        engines = (replace(e, id=None, digest=None, identity=None) for e in request.earlier.engines)
        earlier = replace(request.earlier, engines=tuple(engines))
        request = replace(request, earlier=earlier, as_new=False)
    return request


class Tuner:
    """Starts the engines and takes the folder, until `stack` ends."""

    def __init__(
        self,
        request: Request,
        parameters: Sequence[str],
        gain: float | None,
        stack: ExitStack,
        notify: Callable[[str], None],
    ) -> None:
        """`parameters` are the texts of --param. A stored tuning supplies them and the gain."""
        self._notify = notify
        folder, earlier = request.out, read_plan(request.out)
        held = stack.enter_context(ExitStack())  # The folder is let go once the workers have ended.
        self._workers = Workers(request, stack, notify, own_files=(LOG.file_name, CHART, BOOK))
        profiles = self._workers.shake_hands()
        match, self._openings = resolve_settings(request, profiles)
        if self._openings.is_lost:
            self._openings = self._openings.recovered(None, folder)
        if earlier and not parameters:
            tuned = earlier.parameters
        else:
            tuned = read_parameters(parameters, match.engines[0], profiles[0].options)
        usual = earlier.gain if earlier else spsa.usual_gain((match.games or 0) // 2)
        plan = Plan(match, tuned, gain or usual)
        if earlier and request.earlier:
            check_comparable(folder, request.earlier, match)
            old, new = (
                {**asdict(each), "match": None, "pairs": each.pairs} for each in (earlier, plan)
            )
            check_same_settings(folder, old, new)
        header = LOG.settings(folder) if earlier else None
        self._journal = held.enter_context(closing(Journal(folder, LOG, header or asdict(plan))))
        self._openings.keep_copy(request.book, folder / BOOK)
        self.tuning = read_tuning(folder, plan)

    def run(self) -> Iterator[Step]:
        """Yield each step once it is in the log, until none is missing."""
        plan, steps = self.tuning.plan, self.tuning.steps
        played, forfeited = {step.pair for step in steps}, 0
        missing = (self._fixture(pair) for pair in range(1, plan.pairs + 1) if pair not in played)
        for games in self._workers.map(_play_pair, missing):
            pair, lead = games[0].round, sum(game.half_points(0) - 1 for game in games)
            forfeits = [game for game in games if game.is_forfeit]
            for game in forfeits:
                self._notify(f"Game {game.number} is lost by {game.termination}: {game.reason}")
            share = lead * spsa.gain_at(plan.gain, len(steps) / plan.pairs)
            values = dict(self._moved(pair, share))
            step = Step(pair=pair, lead=lead, forfeits=len(forfeits), values=values)
            self._journal.append(asdict(step))
            steps.append(step)
            yield step
            forfeited = forfeited + 1 if len(forfeits) == len(games) and not lead else 0
            if forfeited == _MOST_FORFEITED:
                raise MatchError(
                    f"the last {2 * forfeited} games were forfeited, which tunes nothing"
                )

    def _moved(self, pair: int, share: float) -> spsa.Values:
        """The latest values, moved by this share of a pair's nudges."""
        plan = self.tuning.plan
        nudges = spsa.nudges(plan.parameters, plan.match.seed, pair)
        return spsa.moved(plan.parameters, self.tuning.values, nudges, share)

    def _fixture(self, pair: int) -> Fixture:
        """The first game of a pair. The first engine is nudged, and the second the opposite way."""
        plan, opening = self.tuning.plan, self._openings.for_round(pair - 1)
        options = tuple(
            {each.name: each.text(values[each.name]) for each in plan.parameters}
            for values in (self._moved(pair, 1), self._moved(pair, -1))
        )
        return Fixture(plan.match, 2 * pair - 1, 0, 1, opening, pair, options)


def _play_pair(arena: Arena, first: Fixture) -> Reply[list[FinishedGame]]:
    pair = first, replace(first, number=first.number + 1, south=first.north, north=first.south)
    return arena.reply(f"pair {first.round}", lambda: list(map(arena.game, pair)))

"""Running a suite: hand out the attempts that its folder lacks, and keep those that come back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace

from gyges_engine.game import Rules
from gyges_engine.jobs import Journal, LogFormat
from gyges_engine.tournament.config.request import Request
from gyges_engine.tournament.config.stored import reading
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.digest import digest_of
from gyges_engine.tournament.play.entry import resolve_engines
from gyges_engine.tournament.play.workers import Workers
from gyges_engine.tournament.suite.attempt import Attempt, Task, attempt
from gyges_engine.tournament.suite.problems import Problem, sample, shipped_suite
from gyges_engine.validation import validate

LOG = LogFormat("suite.jsonl", "gyges suite", version=1)
CHART = "suite.svg"
DIFFERENCES = "differences.suite"

_TURN = 20
"""An engine takes so many problems in a row, since a worker may have to restart it for its turn."""


class SuiteRun:
    """Starts the engines and takes the folder, until `stack` ends."""

    def __init__(
        self,
        request: Request,
        problems: Sequence[Problem] | None,
        count: int | None,
        stack: ExitStack,
        notify: Callable[[str], None],
    ) -> None:
        """With no `problems`, those shipped for the engines' rules. `count` takes a sample."""
        self.folder = request.out
        if problems:
            request = _under(problems[0].position.rules, request)
        held = stack.enter_context(ExitStack())  # The folder is let go once the workers have ended.
        own_files = LOG.file_name, CHART, DIFFERENCES
        self._workers = Workers(request, stack, notify, own_files=own_files)
        self.settings = settings = resolve_engines(request, self._workers.shake_hands())
        problems = problems or shipped_suite(Rules.parse(settings.rules))
        self.problems = sample(problems, count or len(problems))
        header = {
            "engines": [{**asdict(each), "identity": None} for each in settings.engines],
            "problems": f"{len(self.problems)} with the checksum {digest_of(self.problems)}",
            **{key: getattr(settings, key) for key in ("rules", "margin", "timeout")},
        }
        self._journal = held.enter_context(closing(Journal(self.folder, LOG, header)))
        self.attempts: dict[tuple[int, int], Attempt] = {}
        """By the problem's number and the engine's index, those of earlier runs included."""
        for line, record in enumerate(self._journal.records(), 1):
            with reading(self.folder / LOG.file_name, f"record {line}"):
                self._keep(validate(Attempt, record))

    @property
    def total(self) -> int:
        return len(self.problems) * len(self.settings.engines)

    def run(self) -> Iterator[Attempt]:
        """Yield each attempt once it is in the log. The engines take turns, under the same load."""
        missing = (
            Task(self.settings, engine, number, problem)
            for first in range(0, len(self.problems), _TURN)
            for engine in range(len(self.settings.engines))
            for number, problem in enumerate(self.problems[first : first + _TURN], first + 1)
            if (number, engine) not in self.attempts
        )
        for result in self._workers.map(attempt, missing):
            self._journal.append(asdict(result))
            self._keep(result)
            yield result

    def _keep(self, result: Attempt) -> None:
        is_known = 0 < result.problem <= len(self.problems)
        if not (is_known and 0 <= result.engine < len(self.settings.engines)):
            raise ValueError("there is no such problem or engine")
        self.attempts[result.problem, result.engine] = result


def _under(rules: Rules, request: Request) -> Request:
    if "rules" not in request.undecided and request.settings.rules != rules.name:
        raise MatchError(
            f"the suite's answers hold under {rules} rules, not {request.settings.rules}"
        )
    settings = replace(request.settings, rules=rules.name)
    return replace(request, settings=settings, undecided=request.undecided - {"rules"})

"""What a tuning's folder holds: its plan, and the values after each pair of games."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, StrictInt

from gyges_engine.jobs import JsonObject, LogFormat
from gyges_engine.kernel.api.parameters import TABLE
from gyges_engine.tournament.config.settings import RANDOM_SETUPS, SELF, Budget, Entrant, Settings
from gyges_engine.tournament.config.stored import TUNING_LOG, reading
from gyges_engine.tournament.tuning.parameters import STEPS_IN_A_RANGE
from gyges_engine.tournament.tuning.spsa import USUAL_GAIN, Parameter, Values
from gyges_engine.validation import Finite, validate

LOG = LogFormat(TUNING_LOG, "gyges-tuning", version=2)
CHART = "tuning.svg"


@dataclass(frozen=True)
class Plan:
    match: Settings
    """Between two copies of the engine."""
    parameters: Annotated[tuple[Parameter, ...], Field(min_length=1)]
    gain: Finite
    """That of the first pair."""

    @property
    def pairs(self) -> int:
        return (self.match.games or 0) // 2


@dataclass(frozen=True, kw_only=True)
class Step:
    pair: StrictInt
    """From 1. It decides the opening and the nudges."""
    lead: StrictInt = 0
    """The nudged engine's wins less its losses."""
    forfeits: StrictInt = 0
    values: dict[str, Finite]
    """After this pair, and every one before it in the log."""


@dataclass(frozen=True)
class Tuning:
    folder: Path
    plan: Plan
    steps: list[Step]

    @property
    def values(self) -> Values:
        return (
            self.steps[-1].values if self.steps else {p.name: p.start for p in self.plan.parameters}
        )

    @property
    def rounded(self) -> Values:
        return {each.name: each.rounded(self.values[each.name]) for each in self.plan.parameters}


def read_plan(folder: Path) -> Plan | None:
    """None if no tuning has begun there."""
    if (header := LOG.settings(folder)) is None:
        return None
    with reading(folder / LOG.file_name, "the settings"):
        return (
            _upgraded(validate(_Version1, header)) if "start" in header else validate(Plan, header)
        )


def read_tuning(folder: Path, plan: Plan) -> Tuning:
    steps, names = [], {each.name for each in plan.parameters}
    for count, record in enumerate(LOG.records(folder), 1):
        with reading(folder / LOG.file_name, f"record {count}"):
            steps.append(validate(Step, _as_step(record, count)))
            if steps[-1].values.keys() != names:
                raise ValueError("it has other parameters than the first line")
    return Tuning(folder, plan, steps)


@dataclass(frozen=True)
class _Version1:
    """It tuned only this engine, and took the ranges from the table of parameters."""

    start: dict[str, Finite]
    pairs: StrictInt
    nodes: StrictInt
    network: str | None
    seed: StrictInt


def _upgraded(old: _Version1) -> Plan:
    options = {"Hash": "2"} | ({"EvalFile": old.network} if old.network else {})
    engines = tuple(
        Entrant(name=name, command=SELF, options=options, limits=Budget(nodes=old.nodes))
        for name in (SELF, f"{SELF} (2)")
    )
    match = Settings(
        engines=engines,
        rules="classic",
        games=2 * old.pairs,
        seed=old.seed,
        openings=RANDOM_SETUPS,
        max_plies=60,
        adjudicate=True,
    )
    parameters = []
    for name, start in old.start.items():
        # A parameter that the search has lost since still has a result, but cannot be tuned on.
        _, low, high, step = TABLE.get(name, (0, -1e9, 1e9, 1))
        parameters.append(
            Parameter(name, start, low, high, step or (high - low) / STEPS_IN_A_RANGE, True)
        )
    return Plan(match, tuple(parameters), USUAL_GAIN)


def _as_step(record: JsonObject, count: int) -> JsonObject:
    """A record of version 1 is only the values."""
    return record if "values" in record else {"pair": count, "values": record}

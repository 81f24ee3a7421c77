"""The result of a suite: how many each engine solved, how soon, and where the engines differ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import NormalDist

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from gyges_engine import charts, textfile
from gyges_engine.game import Rules
from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.suite.attempt import Attempt
from gyges_engine.tournament.suite.problems import KINDS, format_suite, sample
from gyges_engine.tournament.suite.runner import CHART, DIFFERENCES, SuiteRun

_LEAST_EFFORT = {"time": 1e-4, "nodes": 1, "depth": 1}
"""For each measure of effort, where its chart begins."""
_LABELS = {"time": "Seconds", "nodes": "Nodes", "depth": "Depth"}
_DIFFERENCES_SHOWN = 10


class Result:
    """It counts only the problems that every engine has tried, so a broken run compares fairly."""

    def __init__(self, run: SuiteRun) -> None:
        self._run, self._engines = run, run.settings.engines
        self._rows: dict[int, list[Attempt]] = {}
        for number in range(1, len(run.problems) + 1):
            keys = [(number, engine) for engine in range(len(self._engines))]
            if all(key in run.attempts for key in keys):
                self._rows[number] = [run.attempts[key] for key in keys]
        self._differences = {
            n: row for n, row in self._rows.items() if len({a.solved for a in row}) > 1
        }
        self._solved = [
            [row[engine] for row in self._rows.values() if row[engine].solved]
            for engine in range(len(self._engines))
        ]

    def summary(self) -> JsonObject:
        run = self._run
        return {
            "rules": run.settings.rules,
            "problems": len(self._rows),
            "kinds": self._by_kind(list(self._rows)),
            "engines": list(map(self._engine, range(len(self._engines)))),
            "differences": list(self._differences),
            "positions": list(map(self._position, self._rows)),
            "chart": str(run.folder / CHART),
            "out": str(run.folder),
        }

    def render(self) -> RenderableType:
        summary = self.summary()
        parts: list[RenderableType] = [self._standings(summary), ""]
        if self._differences:
            shown = sample(list(self._differences.items()), _DIFFERENCES_SHOWN)
            table = Table("Problem", "Position", "Answer", "Solved by", box=None, pad_edge=False)
            for number, row in shown:
                problem = self._run.problems[number - 1]
                cells = str(number), str(problem.position), problem.answer, self._solvers(row)
                table.add_row(*map(Text, cells))
            path = self._run.folder / DIFFERENCES
            parts += [
                table,
                "",
                Text(f"All {len(self._differences):,} that only some solve are in {path}"),
            ]
        return Group(*parts, Text(f"Solved against effort is drawn in {summary['chart']}"))

    def write_files(self) -> None:
        """The chart, and the problems that only some engines solve as a suite of their own."""
        run = self._run
        textfile.write_text(run.folder / CHART, charts.svg(*map(self._chart, self._measures())))
        if len(self._engines) > 1:
            lines = (
                f"{run.problems[number - 1]}  # {number}: solved by {self._solvers(row)}"
                for number, row in self._differences.items()
            )
            text = format_suite(Rules.parse(run.settings.rules), lines)
            textfile.write_text(run.folder / DIFFERENCES, text)

    def _engine(self, index: int) -> JsonObject:
        mine, first = ({each.problem for each in self._solved[at]} for at in (index, 0))
        gained, lost = sorted(mine - first), sorted(first - mine)
        # The sign test, in its normal approximation.
        lead = (len(gained) - len(lost)) / math.sqrt(len(gained) + len(lost) or 1)
        return {
            "name": self._engines[index].name,
            "limits": str(self._engines[index].limits),
            "solved": len(mine),
            "kinds": self._by_kind(list(mine)),
            "forfeits": sum(row[index].forfeit is not None for row in self._rows.values()),
            "quartiles": {measure: self._quartiles(index, measure) for measure in _LABELS},
            "gained": gained,
            "lost": lost,
            "los": NormalDist().cdf(lead),
        }

    def _position(self, number: int) -> JsonObject:
        problem = self._run.problems[number - 1]
        about = {"problem": number, "position": str(problem.position), "answer": problem.answer}
        return about | {"attempts": list(map(asdict, self._rows[number]))}

    def _by_kind(self, numbers: Sequence[int]) -> dict[str, int]:
        kinds = [self._run.problems[number - 1].kind for number in numbers]
        asked = {problem.kind for problem in self._run.problems}
        return {kind: kinds.count(kind) for kind in KINDS if kind in asked}

    def _efforts(self, index: int, measure: str) -> list[float]:
        """Rising. There are none unless the engine reported this measure for every solution."""
        efforts = [getattr(each, measure) for each in self._solved[index]]
        return [] if None in efforts else sorted(efforts)

    def _quartiles(self, index: int, measure: str) -> list[float | None]:
        """The effort that solves a quarter, half and three quarters of all the problems."""
        efforts = self._efforts(index, measure)
        counts = (math.ceil(quarters * len(self._rows) / 4) for quarters in (1, 2, 3))
        return [efforts[count - 1] if 0 < count <= len(efforts) else None for count in counts]

    def _measures(self) -> Iterator[str]:
        """Those that some engine reported. What limits the search comes first."""
        limits = self._engines[0].limits
        order = ["depth"] if limits.depth else []
        order += ["nodes", "time"] if limits.nodes else ["time", "nodes"]
        for measure in order:
            if measure == "time" or any(
                self._efforts(at, measure) for at in range(len(self._engines))
            ):
                yield measure

    def _chart(self, measure: str) -> charts.Chart:
        """A staircase for each engine, up to the greatest effort that solved anything."""
        least = _LEAST_EFFORT[measure]
        efforts = {e.name: self._efforts(at, measure) for at, e in enumerate(self._engines)}
        most = max([least, *(each[-1] for each in efforts.values() if each)])
        series = {}
        for (name, rising), solved in zip(efforts.items(), self._solved, strict=True):
            if rising or not solved:
                stairs = [(max(x, least), y + up) for y, x in enumerate(rising) for up in (0, 1)]
                series[name] = [(least, 0), *stairs, (most, len(rising))]
        title = f"Solved, of {len(self._rows):,} problems"
        return charts.lines(series, _LABELS[measure], "Solved", title, log_x=measure != "depth")

    def _standings(self, summary: JsonObject) -> Table:
        measure, is_alone = next(self._measures()), len(self._engines) == 1
        headings = [
            f"Solved of {summary['problems']:,}",
            *(f"{kind} of {count:,}" for kind, count in summary["kinds"].items()),
            *(f"{_LABELS[measure]} for {share}" for share in ("25%", "50%", "75%")),
            "Forfeits",
            *(() if is_alone else ("Against the first", "LOS")),
        ]
        columns = (Column(heading, justify="right") for heading in headings)
        table = Table(Column("Engine", overflow="fold"), *columns, box=None, pad_edge=False)
        for index, engine in enumerate(summary["engines"]):
            style = ".4f" if measure == "time" else ","
            versus = f"+{len(engine['gained'])} -{len(engine['lost'])}", f"{engine['los']:.1%}"
            table.add_row(
                Text(engine["name"]),
                *map(str, (engine["solved"], *engine["kinds"].values())),
                *("-" if x is None else format(x, style) for x in engine["quartiles"][measure]),
                str(engine["forfeits"]),
                *(versus if index else ()),
            )
        return table

    def _solvers(self, row: Sequence[Attempt]) -> str:
        return ", ".join(self._engines[each.engine].name for each in row if each.solved)

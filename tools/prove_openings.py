"""Prove the book's most lopsided pairs: python tools/prove_openings.py FOLDER --time SECONDS

Each pair is a long proof in a folder of its own, as `gyges solve --out` keeps it. The pairs take
turns, and each turn doubles the time that its pair has had. Run the command again to resume.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Annotated, NamedTuple

import typer
from index_proofs import CLONE, CloneOption, Collection, board_of, name_of
from script import errors_in_one_line

from gyges_engine import Game, GygesError, Position, Rules
from gyges_engine.book.book import SHIPPED_FILE, Book
from gyges_engine.book.proven_openings import Setup, read_index
from gyges_engine.cli.options import check_seconds
from gyges_engine.cli.solve import RESULT_FILE
from gyges_engine.engine.memory import check_hash_size
from gyges_engine.errors import quoted
from gyges_engine.jobs import JobError, Journal, LogFormat
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_THREADS
from gyges_engine.solver.campaign import TASK_NODES, Campaign
from gyges_engine.solver.proof_file import write_proof

LOG = LogFormat("turns.jsonl", "gyges-proving-turns", 1)


class Candidate(NamedTuple):
    """A pair of set-ups. `of` gives a pair and its mirror image one name."""

    rules: Rules
    south: Setup
    north: Setup

    @classmethod
    def of(cls, rules: Rules, south: Setup, north: Setup) -> Candidate:
        return cls(rules, *min((south, north), (south[::-1], north[::-1])))

    @classmethod
    def parse(cls, text: str) -> Candidate:
        if len(words := text.split()) != 3:
            raise GygesError(f'a pair is such as "classic 213312 113322", not {quoted(text)}')
        if (rules := Rules.parse(words[0])).two_rows:
            raise GygesError("leave out two-rows: a proof holds with it as well as without")
        start = Position.parse("startpos", rules)
        south, north = start.parse_move(words[1]), start.play(words[1]).parse_move(words[2])
        return cls.of(rules, south.setup or (), north.setup or ())

    @property
    def position(self) -> Position:
        return Position(board_of(self.south, self.north), rules=self.rules)

    @property
    def name(self) -> str:
        return name_of(*self)


def lopsided(book: Book, rule_sets: Iterable[Rules]) -> Iterator[Candidate]:
    """Every pair, the furthest from level first, whichever side it favours."""
    scored = []
    for rules in rule_sets:
        start = Position.parse("startpos", rules)
        if rules.two_rows or not (souths := book.moves(start)):
            raise GygesError(f"the book has no table for {rules} rules")
        for south in (each.move for each in souths):
            scored += [
                (-abs(north.cp), Candidate.of(rules, south.setup or (), north.move.setup or ()))
                for north in book.moves(start.play(south))
            ]
    return (candidate for _, candidate in sorted(scored, key=lambda each: (each[0], each[1].name)))


def next_turn(
    queue: Sequence[Candidate], spent: Mapping[str, float], first_turn: float, width: int
) -> tuple[Candidate, float]:
    """The pair to work on, and its seconds.

    A pair's share of the time falls as 1 / (1 + place / width). So `width` pairs get a turn before
    any gets a second, and new pairs keep coming in however hard the first ones are.
    """

    def seconds(pair: Candidate) -> float:
        return max(first_turn, spent.get(pair.name, 0))

    def claim(place: int) -> float:
        pair = queue[place]
        return (spent.get(pair.name, 0) + seconds(pair)) * (1 + place / width)

    # No pair behind the first that is untried can have a better claim than that one.
    pair = queue[min(range(min(len(queue), len(spent) + 1)), key=claim)]
    return pair, seconds(pair)


@dataclass(kw_only=True)
class Run:
    folder: Path
    collection: Collection
    journal: Journal
    first_turn: float
    width: int
    threads: int
    hash_mb: int
    task_nodes: int

    def work(self, candidates: Iterable[Candidate], seconds: float) -> None:
        spent, closed = self._history()
        proven = read_index(self.collection.index)
        closed |= {Candidate.of(each.rules, each.south, each.north).name for each in proven}
        queue = [pair for pair in dict.fromkeys(candidates) if pair.name not in closed]
        for pair in [pair for pair in queue if self._result(pair).exists()]:
            self._publish(pair)
            queue.remove(pair)
        deadline = perf_counter() + seconds
        while queue and (left := deadline - perf_counter()) > 0:
            if self.collection.room < min(self.collection.sizes(), default=1):
                _say("There is less room left than the smallest proof takes.")
                return
            pair, turn = next_turn(queue, spent, self.first_turn, self.width)
            if self._take_turn(pair, min(turn, left), spent):
                queue.remove(pair)

    def _history(self) -> tuple[dict[str, float], set[str]]:
        """Each pair's seconds so far, and the pairs that the solver cannot decide."""
        spent, exhausted = defaultdict[str, float](float), set()
        for number, record in enumerate(self.journal.records(), 1):
            match record:
                case {"pair": str(name), "seconds": int(seconds) | float(seconds)}:
                    spent[name] += seconds
                    if record.get("exhausted"):
                        exhausted.add(name)
                case _:
                    path = self.folder / LOG.file_name
                    raise JobError(f"{path}, record {number}: it is damaged")
        return spent, exhausted

    def _take_turn(self, pair: Candidate, seconds: float, spent: dict[str, float]) -> bool:
        """Whether the pair needs no further turn."""
        began, exhausted = perf_counter(), False
        campaign = Campaign(Game(pair.position), hash_mb=self.hash_mb, task_nodes=self.task_nodes)
        try:
            campaign.run(
                self.folder / pair.name,
                seconds=seconds,
                concurrency=self.threads,
                scheduler=None,
                notify=lambda _: None,
                on_progress=lambda _: None,
            )
            solution, proof = campaign.outcome()
            exhausted = solution.exhausted
        finally:
            # A turn overruns a little, which must not count, or the turns would not double.
            used = min(perf_counter() - began, seconds)
            spent[pair.name] += used
            self.journal.append({"pair": pair.name, "seconds": used, "exhausted": exhausted})
        state = "beyond the solver's plies" if exhausted else solution if proof else "open"
        _say(f"{pair.name}: {state}, after {spent[pair.name]:,.0f} s and {solution.nodes:,} nodes")
        if proof is not None:
            write_proof(proof, self._result(pair))
            self._publish(pair)
        return exhausted or proof is not None

    def _result(self, pair: Candidate) -> Path:
        return self.folder / pair.name / RESULT_FILE

    def _publish(self, pair: Candidate) -> None:
        path = self._result(pair)
        opening = self.collection.add(path, pair.name)
        left = f"{self.collection.room / 1e6:.2f} MB are left"
        if opening is None:
            _say(f"There is no room to publish {path} ({left}).")
        else:
            _say(f"Published for {pair.rules}: {opening} ({left}).")


def _say(line: str) -> None:
    print(line, flush=True)


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the work to resume from.")],
    time: Annotated[float, typer.Option(min=0, help="Seconds for this run.")],
    threads: Annotated[int, typer.Option(min=1, max=MAX_THREADS, help="Tasks at once.")] = 1,
    hash_mb: Annotated[int, typer.Option("--hash", help="MB for the table.")] = 1024,
    pair: Annotated[
        list[str] | None, typer.Option(help='Begin with this, as in "classic 213312 113322".')
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(help="Once for each rule set; by default those without options."),
    ] = None,
    first_turn: Annotated[float, typer.Option(min=0.01, help="A pair's first seconds.")] = 120,
    width: Annotated[int, typer.Option(min=1, help="Pairs tried before any is tried again.")] = 4,
    task_nodes: Annotated[int, typer.Option(min=1, help="The size of a task.")] = TASK_NODES,
    book: Annotated[Path, typer.Option(help="Rank the pairs by this book.")] = SHIPPED_FILE,
    clone: CloneOption = CLONE,
) -> None:
    """Prove pairs of set-ups. Verified proofs go to docs/proofs, and into the package's index."""
    check_seconds(time)
    if not math.isfinite(first_turn):
        raise GygesError("--first-turn must be a number of seconds")
    check_hash_size(hash_mb * threads)
    loaded = Book.load(book)
    with_tables = [each for each in Rules.ALL if loaded.moves(Position.parse("startpos", each))]
    candidates = [
        *map(Candidate.parse, pair or ()),
        *lopsided(loaded, map(Rules.parse, rules) if rules else with_tables),
    ]
    api.load("rules", "proof", "replies")
    with closing(Journal(folder, LOG, {})) as journal:
        Run(
            folder=folder,
            collection=Collection(clone),
            journal=journal,
            first_turn=first_turn,
            width=width,
            threads=threads,
            hash_mb=hash_mb,
            task_nodes=task_nodes,
        ).work(candidates, time)


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)

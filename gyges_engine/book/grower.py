"""Growing a book in a folder, which holds the book that it began with and a log of its searches."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

from gyges_engine import textfile
from gyges_engine.book import book_file
from gyges_engine.book.book import Book, default_path
from gyges_engine.book.choices import back_up
from gyges_engine.book.graph import Key, Node, position_of
from gyges_engine.book.plan import Owed, Pass, Root, due, unlisted
from gyges_engine.book.searches import Finding, Searcher, fingerprint
from gyges_engine.game import Rules
from gyges_engine.jobs import JobError, Journal, LogFormat, Pool

LOG = LogFormat("searches.jsonl", "gyges-book-searches", 1)
START_FILE, BOOK_FILE = "start.book", "setups.book"
EMPTY = Path("empty")
"""In place of a book to begin with."""

ROUND_SPREAD = 8
"""A round takes each search that is owed at least 1 in so many of the most that one is."""
SAVE_SECONDS = 60


@dataclass
class Progress:
    number: int = 0
    """Of the pass."""
    waiting: int = 0
    """The searches that this pass is known to need still."""
    searches: int = 0
    """Of this run."""
    positions: int = 0


class Grower:
    """Holds the folder until `close`, which writes the book."""

    def __init__(self, folder: Path, start: Path | None = None) -> None:
        """A new folder begins with `start`, or the book that it holds, or the default one."""
        self.path, self._folder, self._engine = folder / BOOK_FILE, folder, fingerprint()
        self._graphs: dict[int, dict[Key, Node]] = {rules.flags: {} for rules in Rules.COMBINATIONS}
        """By the rules' flags, since no move leads from one of these to another."""
        self._changed = set(self._graphs)
        self._plans: dict[int, list[Owed]] = {}
        """What this pass needs in each graph that has not changed since."""
        self._saved = perf_counter()
        kept = folder / START_FILE
        start = start or next(filter(Path.exists, (kept, self.path)), default_path())
        content = _content(start)
        with ExitStack() as stack:
            self._journal = stack.enter_context(closing(Journal(folder, LOG, {})))
            if not kept.exists():
                if self.path.exists() and self.path.read_bytes() != content:
                    raise JobError(f"{self.path} would be lost: leave out --start, or move it")
                textfile.write_bytes(kept, content)
            elif kept.read_bytes() != content:
                raise JobError(f"{folder} began with another book: leave out --start to resume")
            self._restore(content)
            stack.pop_all()

    def _restore(self, start: bytes) -> None:
        graph, engine = book_file.unpack(start)
        for key, node in graph.items():
            self._graph(key)[key] = replace(node, is_stale=node.is_stale or engine != self._engine)
        for number, record in enumerate(self._journal.records(), 1):
            try:
                finding, is_stale = Finding.parse(record), record["engine"] != f"{self._engine:x}"
                finding.add_to(self._graph(finding.key), is_stale=is_stale)
            except (AttributeError, KeyError, TypeError, ValueError):
                path = self._folder / LOG.file_name
                raise JobError(f"{path}, record {number}: it is damaged") from None

    def grow(
        self, pool: Pool[Searcher], roots: Sequence[Root], cap: int, passes: int
    ) -> Iterator[Progress]:
        """Yield after each search. The caller may stop at any of them.

        Searches go in rounds, so the book does not depend on how many workers there are.
        """
        progress = Progress()
        for number in range(1, passes + 1):
            self._plans.clear()
            while owed := self._plan(roots, Pass.numbered(number, cap)):
                progress.number, progress.waiting = number, len(owed)
                tasks = [task for effort, task in owed if effort * ROUND_SPREAD >= owed[0].effort]
                for finding in pool.map(Searcher.search, tasks):
                    self._add(finding)
                    progress.waiting -= 1
                    progress.searches += 1
                    progress.positions = sum(map(len, self._graphs.values()))
                    yield progress
                    if perf_counter() - self._saved > SAVE_SECONDS:
                        self._save()

    def _plan(self, roots: Sequence[Root], current: Pass) -> list[Owed]:
        """All that is due, the most owed first."""
        for flags in {root.game.rules.flags for root in roots} - self._plans.keys():
            graph = self._graphs[flags]
            own = [root for root in roots if root.game.rules.flags == flags]
            self._back_up()
            for finding in unlisted(graph, own):
                self._add(finding)
            self._back_up()
            self._plans[flags] = due(graph, own, current)
        return sorted((each for plan in self._plans.values() for each in plan), reverse=True)

    def _graph(self, key: Key) -> dict[Key, Node]:
        return self._graphs[position_of(key).rules.flags]

    def _add(self, finding: Finding) -> None:
        self._journal.append({"engine": f"{self._engine:x}", **finding.record()})
        finding.add_to(self._graph(finding.key))
        self._changed.add(flags := position_of(finding.key).rules.flags)
        self._plans.pop(flags, None)

    def _back_up(self) -> None:
        while self._changed:
            back_up(self._graphs[flags := min(self._changed)])
            self._changed.remove(flags)

    def _save(self) -> None:
        self._back_up()
        whole = {key: node for graph in self._graphs.values() for key, node in graph.items()}
        textfile.write_bytes(self.path, book_file.pack(whole, self._engine))
        self._saved = perf_counter()

    def close(self) -> None:
        with closing(self._journal):
            self._save()


def _content(path: Path) -> bytes:
    if path == EMPTY:
        return book_file.pack({}, 0)
    Book.load(path)  # It names what is wrong with the file.
    return path.read_bytes()

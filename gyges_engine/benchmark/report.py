"""The figures of a run, for people and as JSON."""

from dataclasses import dataclass

from gyges_engine.benchmark.loops import SINGLE
from gyges_engine.benchmark.timer import Figure

_TITLES = {
    "move_sets": "all move sets",
    "move_list": "full move list",
    "win_test": "win test",
    "losing_moves": "losing moves",
    "perft_bulk": "perft, bulk counting",
    "perft_no_bulk": "perft, making each move",
    "search": "search",
}
_ROW = "{:32}{:>14}{:>10}{:>9}{:>9}{:>13}"


@dataclass(frozen=True, kw_only=True)
class Report:
    positions: int
    rules: str
    loops: dict[str, Figure]
    """In nanoseconds a position."""
    speeds: dict[str, Figure]
    """In nodes a second."""
    clock_ghz: float
    processor: str
    code_path: str
    versions: dict[str, str]

    @property
    def signature(self) -> int:
        return self.speeds["search"].checksum

    def to_json(self) -> dict[str, object]:
        figures = {**self.loops, **self.speeds}
        return {
            **{name: round(figure.median, 2) for name, figure in self.loops.items()},
            **{name: round(figure.median) for name, figure in self.speeds.items()},
            "signature": self.signature,
            "cycles": {name: round(self._cycles(name), 1) for name in self.loops},
            "spread": {name: round(figure.spread, 4) for name, figure in figures.items()},
            "repeats": {name: figure.repeats for name, figure in figures.items()},
            "checksums": {name: figure.checksum for name, figure in figures.items()},
            "positions": self.positions,
            "rules": self.rules,
            "processor": self.processor,
            "clock_ghz": round(self.clock_ghz, 2),
            "code_path": self.code_path,
            "versions": self.versions,
        }

    def __str__(self) -> str:
        lines = [
            ", ".join(f"{name} {version}" for name, version in self.versions.items()),
            f"{self.processor} at {self.clock_ghz:.2f} GHz, code path {self.code_path}, one thread",
            f"{self.positions:,} position{'s' * (self.positions != 1)}, {self.rules} rules",
            "",
            _ROW.format("", "ns/position", "cycles", "spread", "repeats", "checksum"),
        ]
        for name, figure in self.loops.items():
            lines.append(_row(name, f"{figure.median:,.1f}", f"{self._cycles(name):,.0f}", figure))
        lines += ["", _ROW.format("", "nodes/s", "", "", "", "").rstrip()]
        for name, figure in self.speeds.items():
            lines.append(_row(name, f"{figure.median:,.0f}", "", figure))
        return "\n".join([*lines, "", f"signature {self.signature}"])

    def _cycles(self, loop: str) -> float:
        return self.loops[loop].median * self.clock_ghz


def _row(name: str, median: str, cycles: str, figure: Figure) -> str:
    title = _TITLES[name.removesuffix(SINGLE)] + ", one at a time" * name.endswith(SINGLE)
    spread, checksum = f"{figure.spread:.1%}", f"{figure.checksum:,}"
    return _ROW.format(title, median, cycles, spread, figure.repeats, checksum)

"""The figures of a run, as a table for people."""

from typing import Any

from gyges_engine.benchmark.loops import SINGLE, VARIANTS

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


def table(report: dict[str, Any]) -> str:
    """`report` is what `measure` returns."""

    def row(name: str, median: str, cycles: str = "") -> str:
        title = _TITLES[name.removesuffix(SINGLE)] + ", one at a time" * name.endswith(SINGLE)
        spread, checksum = f"{report['spread'][name]:.1%}", f"{report['checksums'][name]:,}"
        return _ROW.format(title, median, cycles, spread, report["repeats"][name], checksum)

    count = report["positions"]
    lines = [
        ", ".join(f"{name} {version}" for name, version in report["versions"].items()),
        "{processor} at {clock_ghz:.2f} GHz, code path {code_path}, one thread".format(**report),
        f"{count:,} position{'s' * (count != 1)}, {report['rules']} rules",
        "",
        _ROW.format("", "ns/position", "cycles", "spread", "repeats", "checksum"),
        *(row(name, f"{report[name]:,.1f}", f"{report['cycles'][name]:,.0f}") for name in VARIANTS),
        "",
        _ROW.format("", "nodes/s", "", "", "", "").rstrip(),
        *(row(name, f"{report[name]:,}") for name in ("perft_bulk", "perft_no_bulk", "search")),
        "",
        f"signature {report['signature']}",
    ]
    return "\n".join(lines)

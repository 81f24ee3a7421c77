"""The figures of a run, as a table for people."""

import math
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
_RACE_ROW = "{:31}{:6}{:>7}{:>18}{:>9}{:>9}"


def _title(name: str) -> str:
    return _TITLES.get(name.removesuffix(SINGLE), name) + ", one at a time" * name.endswith(SINGLE)


def table(report: dict[str, Any]) -> str:
    """`report` is what `measure` returns."""

    def row(name: str, median: str, cycles: str = "") -> str:
        spread, checksum = f"{report['spread'][name]:.1%}", f"{report['checksums'][name]:,}"
        return _ROW.format(_title(name), median, cycles, spread, report["repeats"][name], checksum)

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


def race_table(report: dict[str, Any]) -> str:
    """`report` is what `Race.results` returns."""
    lines = ["{processor}, code path {code_path}, one thread, {rules} rules".format(**report)]
    for program in report["programs"]:
        lines += ["", program["name"]]
        if program["rows"]:
            lines.append(_RACE_ROW.format("", "set", "ratio", "quartiles", "speed", "ours"))
        for row in program["rows"]:
            start = _title(row["work"]), row["positions"]
            if row["ratio"] is None:
                lines.append("{:31}{:6}too little work to time".format(*start))
                continue
            ratio, low, high = (_rounded(row[key]) for key in ("ratio", "low", "high"))
            speeds = _with_prefix(row["speed"]), _with_prefix(row["our_speed"])
            lines.append(_RACE_ROW.format(*start, ratio, f"{low} to {high}", *speeds))
        lines += (f"Fault: {fault}" for fault in program["faults"])
    legend = "A ratio is its time over ours. Speeds are sequences, or positions, a second."
    return "\n".join([*lines, "", legend])


def _rounded(number: float) -> str:
    """Three figures, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def _with_prefix(number: float) -> str:
    power = min(max(0, int(math.log10(number) // 3)), 3)
    return f"{_rounded(number / 1000**power)} {' kMG'[power]}"

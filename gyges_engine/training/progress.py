"""A training's figures, as a line for each generation and as curves."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from gyges_engine import charts
from gyges_engine.jobs import JsonObject


class Figure(NamedTuple):
    label: str
    title: str
    style: str


FIGURES = {
    "value": Figure("value loss", "Value: cross-entropy above that of the labels", "{:.4f}"),
    "policy": Figure("policy loss", "Policy: divergence from the evaluations", "{:.3f}"),
    "hits": Figure("top 8", "Policy: the best-looking child is in its first 8", "{:.0%}"),
}
"""Each is measured on samples that the network has not yet learned from."""


def line(record: JsonObject, generation: int, generations: int) -> str:
    parts = [
        f"generation {generation}/{generations}",
        "depth {depth:g}  rate {rate:.5f}".format_map(record["step"]),
        *(
            f"{figure.label} {figure.style.format(record['figures'][name])}"
            for name, figure in FIGURES.items()
            if name in record["figures"]
        ),
        f"{record['seconds']:.1f} s ({record['waiting']:.1f} waiting for games)",
    ]
    return "  ".join(parts)


def curves(log: Sequence[JsonObject]) -> str:
    """An SVG image with a chart for each figure, against the samples made so far."""
    made = list(accumulate(record["samples"] for record in log))
    drawn = []
    for name, figure in FIGURES.items():
        if name in log[0]["figures"]:
            points = list(zip(made, (record["figures"][name] for record in log), strict=True))
            drawn.append(charts.lines({name: points}, "Samples", figure.label, figure.title))
    return charts.svg(*drawn, style="background: white")

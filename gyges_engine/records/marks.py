"""The signs that annotate a move, and PGN's numbers for them."""

QUALITY = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
"""The marks that say how good a move is."""

SIGNS = {
    sign: number
    for number, signs in {
        3: "‼",
        4: "⁇",
        5: "⁉",
        6: "⁈",
        7: "□",
        10: "=",
        13: "∞",
        14: "⩲ += +/=",
        15: "⩱ =+ =/+",
        16: "± +/- +/− +/–",
        17: "∓ -/+ −/+ –/+",
        18: "+- +− +–",
        19: "-+ −+ –+",
        22: "⨀ ⊙",
        32: "⟳",
        36: "↑",
        44: "=/∞ =∞",
        132: "⇆",
        138: "⊕ ⨁",
        140: "∆ Δ",
        146: "N TN",
    }.items()
    for sign in signs.split()
}
"""The signs that people write for the other marks, which PGN calls NAGs."""


def number_of(mark: str) -> int:
    """The NAG of `$5`, `!?` or `+=`. A longer run of `!` and `?` counts as its first two."""
    return int(mark[1:]) if mark.startswith("$") else SIGNS.get(mark) or QUALITY[mark[:2]]

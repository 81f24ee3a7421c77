"""The settings of the proof-number search, and its priors: a board's work, from its evaluation.

Only the priors' ratios count. The figures were tuned on the time needed to prove bench/deep.txt,
and most can be halved or doubled at little cost. The exception is how fast a proof number grows
along a line: if that is too slow, the search is lost in long series of threats. Killer moves,
replaying a sibling's proof and weak proof numbers gained nothing on those positions.
"""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.kernel import api

if TYPE_CHECKING:
    from gyges_engine.kernel.api.proof import Role


class Curve(NamedTuple):
    """Work as a function of the attacker's lead."""

    work: float
    """The work at _USUAL_LEAD."""
    points_per_e: float
    """A lead that is greater by so many cp divides the work by e."""

    def at(self, lead: int) -> int:
        beyond = max(_LEAST_LEAD, min(lead, _MOST_LEAD)) - _USUAL_LEAD
        return math.ceil(_UNIT * self.work * math.exp(-beyond / self.points_per_e))


_LEAST_LEAD, _USUAL_LEAD, _MOST_LEAD = -1000, 500, 2000
_UNIT = 1 << 18

TO_PROVE_AN_ATTACK = Curve(0.7, 390)
TO_PROVE_A_THREAT = Curve(1, 245)
TO_PROVE_A_QUIET_MOVE = Curve(4.3, 280)
"""A quiet move leaves far more defences than a threat does."""
TO_REFUTE_AN_ATTACK = Curve(2.8, -190)
TO_REFUTE_A_MOVE = Curve(1, -250)

# The kernel's `Role` explains these.
ATTACKER = {"few": 0, "first_batch": 7, "threat_bonus": 350, "rest_bonus": 100}
DEFENDER = {"few": 22, "first_batch": 3, "threat_bonus": 0, "rest_bonus": 150}
ATTACKER_RATIOS = {"surcharge": 1, "patience": 1.2, "least_growth": 1.2, "crowding": 1}
DEFENDER_RATIOS = {"surcharge": 1.3, "patience": 3, "least_growth": 1.25, "crowding": 16}


def _for_the_attacker(score: int, _threatened: bool) -> tuple[int, int]:
    return TO_PROVE_AN_ATTACK.at(score), TO_REFUTE_AN_ATTACK.at(score)


def _for_the_defender(score: int, threatened: bool) -> tuple[int, int]:
    to_prove = TO_PROVE_A_THREAT if threatened else TO_PROVE_A_QUIET_MOVE
    return TO_REFUTE_A_MOVE.at(-score), to_prove.at(-score)


@functools.cache
def roles() -> tuple[Role, Role]:
    """The defender's and the attacker's."""
    return (
        api.proof.new_role(_for_the_defender, DEFENDER, DEFENDER_RATIOS),
        api.proof.new_role(_for_the_attacker, ATTACKER, ATTACKER_RATIOS),
    )

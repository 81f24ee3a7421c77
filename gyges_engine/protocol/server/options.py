"""The options of the native dialect. To add one, add an entry to `option_table`."""

from __future__ import annotations

import os.path
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.game import Rules
from gyges_engine.limits import MAX_HASH_MB, MAX_MULTIPV, MAX_THREADS
from gyges_engine.protocol.server import values
from gyges_engine.protocol.server.session import Session

_MAX_OVERHEAD_MS = 5000
_EMPTY = "<empty>"
"""How UCI writes a string that has no characters."""


@dataclass(frozen=True)
class Option:
    name: str
    declaration: str
    """What follows `type` in the handshake."""
    read: Callable[[str], Callable[[], object]]
    """Check a value, and return the action that sets it."""
    between_searches: bool = False
    """A running search would be harmed, so the action waits for its end."""


def option_table(session: Session) -> list[Option]:
    """Every option, with its present value as the default."""
    engine = session.engine
    overhead_ms = round(engine.move_overhead * 1000)

    def set_overhead(milliseconds: int) -> None:
        engine.move_overhead = milliseconds / 1000

    rule_sets = [rules.name for rules in Rules.COMBINATIONS]
    return [
        combo("Rules", session.rules.name, rule_sets, session.set_rules),
        spin("Hash", engine.hash_mb, 1, MAX_HASH_MB, session.set_hash, between_searches=True),
        spin(
            "Threads", session.threads, 1, MAX_THREADS, session.set_threads, between_searches=True
        ),
        spin("MultiPV", session.multipv, 1, MAX_MULTIPV, partial(setattr, session, "multipv")),
        spin(
            "Move Overhead", overhead_ms, 0, _MAX_OVERHEAD_MS, set_overhead, between_searches=True
        ),
        check("Ponder", session.ponder, partial(setattr, session, "ponder")),
        spin("Skill Level", engine.skill, 0, FULL_SKILL, partial(setattr, engine, "skill")),
        check("OwnBook", engine.own_book, partial(setattr, engine, "own_book")),
        check("UCI_ShowWDL", session.show_wdl, partial(setattr, session, "show_wdl")),
        check("UCI_AnalyseMode", session.analyse_mode, partial(setattr, session, "analyse_mode")),
        file("EvalFile", engine.set_eval_file, between_searches=True),
        button("Clear Hash", engine.clear_hash, between_searches=True),
    ]


def spin(
    name: str,
    default: int,
    lowest: int,
    highest: int,
    apply: Callable[[int], object],
    *,
    between_searches: bool = False,
) -> Option:
    return Option(
        name,
        f"spin default {default} min {lowest} max {highest}",
        lambda text: partial(apply, values.integer(name, text, lowest, highest)),
        between_searches,
    )


def check(name: str, default: bool, apply: Callable[[bool], object]) -> Option:
    declaration = f"check default {str(default).lower()}"
    return Option(name, declaration, lambda text: partial(apply, values.boolean(name, text)))


def combo(
    name: str, default: str, choices: Sequence[str], apply: Callable[[str], object]
) -> Option:
    """`apply` refuses a value that is not among the choices."""
    declaration = " var ".join([f"combo default {default}", *choices])
    return Option(name, declaration, lambda text: partial(apply, text))


def file(
    name: str, apply: Callable[[str | None], object], *, between_searches: bool = False
) -> Option:
    """A file's name. `apply` gets None for an empty one, which is the default."""
    declaration = f"string default {_EMPTY}"
    return Option(name, declaration, lambda text: partial(apply, _path(text)), between_searches)


def _path(text: str) -> str | None:
    """Quotes belong to the name, unless they enclose it and no file is called that."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" and not os.path.lexists(text):
        text = text[1:-1]
    return None if text.lower() in ("", _EMPTY) else text


def button(name: str, press: Callable[[], object], *, between_searches: bool = False) -> Option:
    return Option(name, "button", lambda _: press, between_searches)

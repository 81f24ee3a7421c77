"""The options of the native dialect. To add one, add an entry to `option_table`."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.game import Rules
from gyges_engine.kernel.api.parameters import TABLE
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
    """Checks a value, and returns the action that sets it."""
    at_once: bool = False
    """Whether the action runs even during a search. Otherwise it waits for the search's end."""


def option_table(session: Session) -> list[Option]:
    """Every option, with its present value as the default."""
    engine = session.engine

    def set_overhead(milliseconds: int) -> None:
        engine.move_overhead = milliseconds / 1000

    rule_sets = " ".join(f"var {rules}" for rules in Rules.COMBINATIONS)
    return [
        Option(
            "Rules",
            f"combo default {session.rules} {rule_sets}",
            lambda text: partial(setattr, session, "chosen_rules", Rules.parse(text)),
            at_once=True,  # `query` is answered during a search, and needs the new rules.
        ),
        _spin("Hash", engine.hash_mb, 1, MAX_HASH_MB, session.set_hash),
        _spin("Threads", session.threads, 1, MAX_THREADS, session.set_threads),
        _spin("MultiPV", session.multipv, 1, MAX_MULTIPV, partial(setattr, session, "multipv")),
        _spin(
            "Move Overhead", round(engine.move_overhead * 1000), 0, _MAX_OVERHEAD_MS, set_overhead
        ),
        _check("Ponder", session, "ponder"),
        _spin("Skill Level", engine.skill, 0, FULL_SKILL, partial(setattr, engine, "skill")),
        _spin(
            "Contempt",
            engine.contempt,
            -MAX_CONTEMPT,
            MAX_CONTEMPT,
            partial(setattr, engine, "contempt"),
        ),
        _check("PlayOnLine", engine, "play_on_line"),
        _check("OwnBook", engine, "own_book"),
        _check("UCI_ShowWDL", session, "show_wdl"),
        _check("UCI_AnalyseMode", session, "analyse_mode"),
        Option(
            "EvalFile",
            f"string default {_EMPTY}",
            lambda text: partial(engine.set_eval_file, _path(text)),
        ),
        Option("Clear Hash", "button", lambda _: engine.clear_hash),
        *(_search_parameters(session) if os.environ.get("GYGES_TUNABLE") == "1" else ()),
    ]


def _search_parameters(session: Session) -> Iterator[Option]:
    """They are offered only to a tuner, since they would crowd a GUI's dialog."""
    for name, row in TABLE.items():
        value = session.parameters.get(name, row.value)
        yield _spin(name, value, row.low, row.high, partial(session.set_parameter, name))


def _spin(name: str, default: int, low: int, high: int, apply: Callable[[int], object]) -> Option:
    return Option(
        name,
        f"spin default {default} min {low} max {high}",
        lambda text: partial(apply, values.integer(name, text, low, high)),
    )


def _check(name: str, owner: object, attribute: str) -> Option:
    return Option(
        name,
        f"check default {str(getattr(owner, attribute)).lower()}",
        lambda text: partial(setattr, owner, attribute, values.boolean(name, text)),
    )


def _path(text: str) -> str | None:
    """A file's name, or None if it is empty. Quotes around it go, unless a file has that name."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" and not os.path.lexists(text):
        text = text[1:-1]
    return None if text.lower() in ("", _EMPTY) else text

"""Deciding which players of several sources are one engine, and giving each engine a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, product

from gyges_engine.errors import quoted
from gyges_engine.tournament.config.settings import SELF
from gyges_engine.tournament.report.sources import Player

_NUMBER = re.compile(r" \([0-9]+\)$")
_LABELS = {
    "limits": "{}",
    "options": "{}",
    "digest": "digest {}",
    "command": "{}",
    "folder": "in {}",
    "time control": "tc {}",
    "depth": "depth {}",
    "identity": "identity {}",
}
"""The traits that may be added to a name, in the order that they are tried."""


@dataclass(eq=False)
class Engine:
    name: str
    players: list[Player]

    def trait(self, key: str) -> str:
        """Every value that a source records for this trait."""
        values = (player.traits.get(key) for player in self.players)
        return " or ".join(dict.fromkeys(filter(None, values)))


def may_be_one(first: Player, second: Player) -> bool:
    """Whether the identities agree, or without them, every trait that both sources record."""
    is_self = all(p.match and _NUMBER.sub("", p.name) == SELF for p in (first, second))
    if is_self and ("identity" in first.traits) != ("identity" in second.traits):
        return False  # The one without an identity is an earlier release.
    shared = first.traits.keys() & second.traits.keys()
    keys = {"identity"} if "identity" in shared else shared
    return all(first.traits[key].casefold() == second.traits[key].casefold() for key in keys)


def join_by_name(players: Sequence[Player]) -> list[Engine]:
    engines: dict[str, Engine] = {}
    for player in players:
        engines.setdefault(player.name, Engine(player.name, [])).players.append(player)
    return list(engines.values())


def join_by_identity(
    players: Sequence[Player], originals: Mapping[Player, Player], notify: Callable[[str], None]
) -> list[Engine]:
    """The engines, in the order of `players`, each with a name of its own.

    `originals` leads from a player whose games are copies to the player of the original games.
    """
    stems = _stems(players)
    families: defaultdict[Hashable, list[Engine]] = defaultdict(list)
    # The best described come first, so that the others can be matched against all of them.
    for new in sorted(_with_copies(players, originals), key=_vagueness):
        player = new.players[0]
        # If no limits are recorded, only their match identifies `X` and `X (2)`.
        is_opaque = player in stems and "limits" not in player.traits
        family = families[stems.get(player, player.name), is_opaque and _match_of(player)]
        if engine := _same_engine(new, family):
            engine.players += new.players
        else:
            family.append(new)

    namesakes: defaultdict[str, list[Engine]] = defaultdict(list)
    for engine in chain(*families.values()):
        namesakes[stems.get(engine.players[0], engine.name)].append(engine)
    taken = {engine.name for engine in chain(*families.values())}
    renamed: list[Engine] = []
    for stem, group in namesakes.items():
        uses = Counter(name for engine in group for name in {p.name for p in engine.players})
        if max(uses.values()) > 1:
            _rename(stem, group, taken)
            renamed += group
            names = ", ".join(engine.name for engine in group)
            notify(
                f"Engines named {quoted(stem)} are rated apart, as {names}. --by-name joins them."
            )
    _join_across_names(renamed, notify)
    engine_of = {p: engine for engine in chain(*families.values()) for p in engine.players}
    return list(dict.fromkeys(engine_of[player] for player in players))


def _vagueness(engine: Engine) -> tuple[bool, int]:
    return not engine.trait("identity"), -len(engine.players[0].traits)


def _with_copies(players: Sequence[Player], originals: Mapping[Player, Player]) -> list[Engine]:
    """An engine for each original player, which also holds the players of its games' copies."""
    engines = {
        player: Engine(player.name, [player]) for player in players if player not in originals
    }
    for copy, original in originals.items():
        while original in originals:
            original = originals[original]
        engines[original].players.append(copy)
    return list(engines.values())


def _join_across_names(engines: Sequence[Engine], notify: Callable[[str], None]) -> None:
    """Names that stand for several engines, such as `new` and `base`, yield to the identity."""
    first_of: dict[str, Engine] = {}
    for engine in engines:
        if identity := engine.trait("identity"):
            first = first_of.setdefault(identity, engine)
            if first is not engine and _can_join(first, engine):
                notify(f"{engine.name} is the same engine as {first.name}, and is rated as that.")
                first.players += engine.players
                engine.players = []


def _match_of(player: Player) -> Hashable:
    return player.path, player.match


def _stems(players: Sequence[Player]) -> dict[Player, str]:
    """`X` for each of the players that a match of ours has named `X`, `X (2)` and so on."""
    stems = {player: _NUMBER.sub("", player.name) for player in players if player.match}
    names = defaultdict(set)
    for player, stem in stems.items():
        names[_match_of(player), stem].add(player.name)
    return {
        player: stem for player, stem in stems.items() if len(names[_match_of(player), stem]) > 1
    }


def _same_engine(new: Engine, family: Sequence[Engine]) -> Engine | None:
    """None if `new` is none of the family, or if it might be several."""
    candidates = [engine for engine in family if _can_join(new, engine)]
    traits = new.players[0].traits
    alike = [e for e in candidates if e.players[0].traits == traits or "identity" in traits]
    if alike:
        return next((engine for engine in alike if engine.name == new.name), alike[0])
    return candidates[0] if len(candidates) == 1 else None


def _can_join(first: Engine, second: Engine) -> bool:
    """Two entrants of one match stay two engines, even if they are set up alike."""
    return all(
        may_be_one(a, b) and (a.name == b.name or _match_of(a) != _match_of(b))
        for a, b in product(first.players, second.players)
    )


def _rename(stem: str, engines: Sequence[Engine], taken: set[str]) -> None:
    """Add to the name what tells the engines apart."""
    taken -= {engine.name for engine in engines}
    labels: list[tuple[str, ...]] = [()] * len(engines)
    for column in _columns(engines):
        longer = [(*label, part) for label, part in zip(labels, column, strict=True)]
        if len(set(longer)) > len(set(labels)):
            labels = longer
    for engine, label in zip(engines, labels, strict=True):
        name = f"{stem} ({parts})" if (parts := ", ".join(filter(None, label))) else stem
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        engine.name = next(name for name in numbered if name not in taken)
        taken.add(engine.name)


def _columns(engines: Sequence[Engine]) -> Iterator[list[str]]:
    for key, label in _LABELS.items():
        yield [engine.trait(key) and label.format(engine.trait(key)) for engine in engines]
    yield [f"from {engine.players[0].path}" for engine in engines]

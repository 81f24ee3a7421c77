"""Gygès as a PettingZoo AEC environment. It needs the `env` extra."""

import warnings
from operator import index
from random import Random
from typing import Any, ClassVar, Final

import numpy as np
from numpy.typing import NDArray

from gyges_engine import batch
from gyges_engine.engine.limit import check_range
from gyges_engine.errors import GygesError, IllegalMoveError, InvalidMoveError, InvalidPositionError
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.board import SETUPS, SIZES, WIDTH
from gyges_engine.game.setups import random_setups
from gyges_engine.limits import MAX_HISTORY

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'gyges_engine.env needs the env extra: pip install ".[env]" in a checkout', name=error.name
    ) from error

__all__ = ["ACTIONS", "GygesEnv", "env", "raw_env"]

ACTIONS: Final = batch.ACTIONS + len(SETUPS)
"""The moves as `batch` numbers them, and then the set-ups in rising order."""

_SIDES = {"player_0": Side.SOUTH, "player_1": Side.NORTH}
_AGENTS = {side: agent for agent, side in _SIDES.items()}
_SETUP_PLANE, _REPETITION_PLANE = len(SIZES), len(SIZES) + 1
_SHAPE = WIDTH, WIDTH, _REPETITION_PLANE + 1


class GygesEnv(AECEnv):  # type: ignore[misc]
    """`player_0` is South and `player_1` is North. A win is worth 1, and a loss -1."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "gyges_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules | str = "classic",
        *,
        position: Position | str | None = None,
        max_plies: int = 200,
        render_mode: str | None = None,
    ) -> None:
        """An episode begins from `position`, and is truncated after `max_plies` actions."""
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise GygesError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}")
        self.rules, self.render_mode = Rules.parse(rules), render_mode
        self.max_plies = check_range("max_plies", max_plies, 1, MAX_HISTORY - len(_SIDES))
        self.possible_agents = list(_SIDES)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in _SIDES}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, _SHAPE, np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in _SIDES
        }
        self._position, self._chance = position, Random()
        self.reset()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    @property
    def game(self) -> Game:
        """A copy of the game so far, for an engine to search or for a record."""
        return self._game.copy()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin from `options["position"]`, or else from the environment's own position.

        With neither, begin with the empty board or, under `two-rows`, after random set-ups.
        """
        if seed is not None:
            self._chance.seed(index(seed))
        self._game = self._new_game((options or {}).get("position", self._position))
        self._plies_left = self.max_plies
        self.agents = list(_SIDES)
        self.agent_selection = _AGENTS[self._game.position.turn]
        self.rewards = dict.fromkeys(_SIDES, 0)
        self._cumulative_rewards = dict.fromkeys(_SIDES, 0)
        self.terminations = dict.fromkeys(_SIDES, False)
        self.truncations = dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SIDES}

    def _new_game(self, start: Position | str | None) -> Game:
        if not isinstance(start, Position | str | None):
            raise InvalidPositionError(
                f"a position is a Position or text, not {type(start).__name__}"
            )
        game = Game("startpos" if start is None else start, self.rules)
        if self.rules.two_rows and game.position.in_setup:
            if game.position.turn is Side.NORTH:
                raise InvalidPositionError("no action sets up on two rows, so give both set-ups")
            for setup in random_setups(self.rules, self._chance):
                game.push(setup)
        elif outcome := game.outcome():
            raise InvalidPositionError(f"no episode can begin from {game.position}: {outcome}")
        return game

    def step(self, action: int | np.integer[Any] | None) -> None:
        """An illegal action raises IllegalMoveError, and changes nothing."""
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        self._game.push(self.to_move(action))
        self._plies_left -= 1
        self.agent_selection = opponent = _AGENTS[self._game.position.turn]
        if outcome := self._game.outcome():
            self.terminations = dict.fromkeys(_SIDES, True)
            self.infos = {agent: {"termination": str(outcome.termination)} for agent in _SIDES}
            if outcome.winner:
                self.rewards[mover], self.rewards[opponent] = 1, -1
                self._accumulate_rewards()
        elif not self._plies_left:
            self.truncations = dict.fromkeys(_SIDES, True)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        """The board from the agent's side. The mask is empty unless the agent is to move."""
        position, side = self._game.position, _SIDES[agent]
        board = np.frombuffer(position.cells, np.uint8).reshape(WIDTH, WIDTH)
        board = board if side is Side.SOUTH else board[::-1]
        planes, mask = np.empty(_SHAPE, np.int8), np.zeros(ACTIONS, np.int8)
        planes[..., : len(SIZES)] = board[..., None] == SIZES
        planes[..., _SETUP_PLANE] = position.in_setup
        planes[..., _REPETITION_PLANE] = self._game.occurrences > 1
        if side is position.turn and not self._game.outcome():
            if position.in_setup:
                mask[batch.ACTIONS :] = 1
            else:
                mask[: batch.ACTIONS] = batch.legal_mask(board[None], self.rules)[0]
        return {"observation": planes, "action_mask": mask}

    def to_move(self, action: object) -> Move:
        """The legal move that has this number."""
        position = self._game.position
        if isinstance(action, np.ndarray) and action.ndim == 0:
            action = action[()]
        if not isinstance(action, (int, np.integer)) or not 0 <= action < ACTIONS:
            raise InvalidMoveError(
                f"an action is a whole number from 0 to {ACTIONS - 1}, not {action}"
            )
        if action >= batch.ACTIONS:
            return position.parse_move(Move(setup=SETUPS[int(action) - batch.ACTIONS]))
        if position.in_setup:
            raise IllegalMoveError(
                f"action {action} is illegal: {position.turn} must first set up,"
                f" with an action from {batch.ACTIONS} to {ACTIONS - 1}"
            )
        return batch.to_move(position, action)

    def to_action(self, move: Move | str) -> int:
        """The number of a legal move."""
        position = self._game.position
        if setup := position.parse_move(move).setup:
            return batch.ACTIONS + SETUPS.index(setup)
        return batch.to_action(position, move)

    def render(self) -> str | None:
        """The board as text: returned under `ansi`, and printed under `human`."""
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode: 'ansi' or 'human'", stacklevel=2)
            return None
        text = self._game.position.diagram()
        if (outcome := self._game.outcome()) and not outcome.winner:
            text += f"\n{outcome}"
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """PettingZoo requires this method. The environment has nothing to release."""


raw_env = GygesEnv


def env(
    rules: Rules | str = "classic",
    *,
    position: Position | str | None = None,
    max_plies: int = 200,
    render_mode: str | None = None,
) -> AECEnv:
    """A `GygesEnv` that refuses to be used before `reset`, as PettingZoo's own games do."""
    return OrderEnforcingWrapper(
        GygesEnv(rules, position=position, max_plies=max_plies, render_mode=render_mode)
    )

"""`--load`, `--game` and `--ply`: a position from a record, in place of POSITION."""

from dataclasses import dataclass
from typing import Annotated

import typer

from gyges_engine.cli.given_game import play_moves, read_game
from gyges_engine.cli.options import RULES_HELP, read_position_file
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Position

LoadOption = Annotated[
    str | None,
    typer.Option("--load", metavar="FILE", help="Start from a record; - is standard input."),
]
GameOption = Annotated[
    int | None,
    typer.Option("--game", metavar="N", min=1, help="That game of the record, not the first."),
]
PlyOption = Annotated[
    int | None,
    typer.Option("--ply", metavar="N", help="After N plies, not all; -N is N before the end."),
]
OwnRulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="NAME", help=f"{RULES_HELP} A record has its own.")
]


@dataclass(frozen=True)
class Loading:
    file: str | None
    game: int | None
    ply: int | None

    def __post_init__(self) -> None:
        if self.file is None and (self.game, self.ply) != (None, None):
            raise GygesError("--game and --ply choose from a record, so they need --load FILE")

    def read_positions(
        self, file: str, position: list[str] | None, moves: list[str] | None, rules: str | None
    ) -> list[Position]:
        """The positions of `--file`, which goes with no record."""
        if self.file is not None:
            raise GygesError("--file gives the positions, so leave out --load")
        return read_position_file(file, position, moves, rules or "classic")

    def read_game(
        self, position: list[str] | None, moves: list[str] | None, rules: str | None
    ) -> Game:
        """The recorded game up to the ply, or else POSITION, and then `--moves`."""
        if self.file is None:
            return read_game(position, moves, rules or "classic")
        if position:
            raise GygesError("--load gives the position, so leave out POSITION")
        # Only a command that loads a record waits for the readers to be imported.
        from gyges_engine.cli.record_files import RecordFiles

        record = RecordFiles([self.file], rules).game(self.game or 1)
        if self.ply is not None and abs(self.ply) > len(record.moves):
            raise GygesError(f"there is no ply {self.ply}: the last is ply {len(record.moves)}")
        return play_moves(record.game(self.ply), moves)

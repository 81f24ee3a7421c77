"""`gyges play`'s loop: the engine moves, or a person types a move or a command."""

import os
import random
import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gyges_engine.engine import Analysis, Engine, Limit
from gyges_engine.engine.contempt import AGAINST_A_PERSON
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.game import Move, Position, Side, parse_square, square_name
from gyges_engine.game.lines import format_line
from gyges_engine.game.move import split_moves
from gyges_engine.game.position import passed
from gyges_engine.game.setups import random_setup
from gyges_engine.records import Record
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.store import PlayedGame, Store
from gyges_engine.terminal import board, files, texts
from gyges_engine.terminal.autosave import Autosave
from gyges_engine.terminal.board import Marks
from gyges_engine.terminal.game_list import show_games
from gyges_engine.terminal.screen import say, say_lines, show

_LINES, _MOST_LINES = 3, 20
_LISTED_GAMES = 20
_TWO_TURNS = 4
"""The most plies that `undo` may erase from a stored game. Past that, play goes on in a copy."""


class Dialogue:
    """The game is stored after every change, so no way of leaving loses it."""

    def __init__(self, game: PlayedGame, autosave: Autosave, store: Store, engine: Engine) -> None:
        self._store, self._engine = store, engine
        self._listed: list[str] = []
        """The keys of the games that `games` showed last."""
        self._begin(game, autosave)
        self._commands: dict[str, Callable[[], None]] = {
            "random": lambda: self._play(self._random_setup()),
            "hint": self._hint,
            "insist": self._insist,
            "spare": self._spare,
            "undo": self._undo,
            "resign": self._resign,
            "new": self._new,
            "board": self._show,
            "flip": self._flip,
            "history": self._history,
            "fen": lambda: say(self._position),
            "rules": lambda: say_lines(texts.rules_text(self._position.rules)),
            "help": lambda: say_lines(texts.help_text(self._position.rules)),
        }
        self._commands_with_argument: dict[str, Callable[[str], None]] = {
            "moves": self._moves,
            "analyse": self._analyse,
            "analyze": self._analyse,
            "skill": self._skill,
            "save": self._save,
            "save!": lambda name: self._save(name, overwrite=True),
            "load": self._load,
            "games": self._games,
            "open": self._open,
        }

    def run(self) -> None:
        """Play until `quit` or the end of input. Ctrl-C passes through, with the game kept."""
        try:
            self._introduce()
            while True:
                self._autosave.save(self._played)
                if not self._played.is_over and self._played.turn not in self._played.people:
                    self._play_engine()
                elif (line := input(self._prompt()).strip()).lower() in ("quit", "exit", "q"):
                    return
                elif line:
                    self._execute(line)
        except EOFError:
            pass
        finally:
            self._leave()

    def _begin(self, game: PlayedGame, autosave: Autosave) -> None:
        self._played, self._autosave = game, autosave
        self._before_undo: Record | None = None
        self._saved_as: set[Path] = set()
        self._taken_back: Move | None = None
        self._bottom = Side.SOUTH if Side.SOUTH in game.people else Side.NORTH
        self._engine.new_game()
        game.adjudicate()

    def _introduce(self) -> None:
        played = self._played
        players = "Two people play"
        if len(played.people) == 1:
            players = f"You are {next(iter(played.people))}, against skill {played.skill}"
        say(f"{players}, under {played.record.rules} rules. Type `help` or `rules`.")
        self._show()

    def _prompt(self) -> str:
        if self._played.is_over:
            return "undo, new, save or quit> "
        example = texts.setup_example(self._position.rules)
        task = f" sets up (such as {example}, or random)" if self._position.in_setup else ""
        return f"{self._played.turn}{task}> "

    def _execute(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        word, argument = "help" if word == "?" else word.lower(), "".join(rest)
        try:
            if word in self._commands_with_argument:
                self._commands_with_argument[word](argument)
            elif word in self._commands:
                if argument:
                    raise GygesError(f"`{word}` takes nothing after it")
                self._commands[word]()
            elif word.isalpha():
                known = [*self._commands, *self._commands_with_argument, "quit"]
                guess = get_close_matches(word[:20], known, n=1) or ["help"]
                raise GygesError(f"{quoted(word)} is not a move or a command: try `{guess[0]}`")
            else:
                self._try(line)
        except GygesError as error:
            say(error, "red")

    @property
    def _position(self) -> Position:
        return self._played.record.positions[-1]

    def _require_play(self) -> None:
        if self._played.is_over:
            raise GygesError(f"the game is over: {self._played.result_text()}")

    def _try(self, line: str) -> None:
        """Play a person's move, unless rule 7 takes it back."""
        self._require_play()
        words = split_moves([line])
        if self._position.in_setup and all(map(str.isdigit, words)):
            words = ["".join(words)]
        move = self._position.parse_move(words[0] if len(words) == 1 else line)
        after = self._position.play(move)
        if not (self._played.take_back and (wins := after.goal_moves())):
            self._play(move)
            return
        self._draw(after, Marks.of(after, wins[0]))
        route = board.spell_route(after, wins[0])
        say(f"{move} is taken back: {after.turn} would win by {route}.", "red")
        say("Play another move, or type `insist`. `board` shows the position again.")
        self._taken_back = move

    def _insist(self) -> None:
        self._require_play()
        if self._taken_back is None:
            raise GygesError("no move has been taken back")
        self._play(self._taken_back)

    def _win_left_by_engine(self) -> Move | None:
        """A goal that the engine's last move allows, if rule 7 lets it take that back."""
        played = self._played
        engine_moved = played.record.moves and played.turn.opponent not in played.people
        if engine_moved and played.take_back and not played.is_over:
            return next(iter(self._position.goal_moves()), None)
        return None

    def _spare(self) -> None:
        self._require_play()
        if not self._win_left_by_engine():
            raise GygesError("the engine has no careless move to take back")
        self._played.rewind(len(self._played.record.moves) - 1)
        self._play_engine(self._position.safe_moves())

    def _random_setup(self) -> Move:
        self._require_play()
        position = self._position
        if not position.in_setup:
            raise GygesError("the set-up is over")
        return random_setup(position.cells, position.turn, position.rules, random.Random())

    def _play(self, move: Move) -> None:
        before = self._position
        self._played.play(move)
        self._taken_back = self._before_undo = None
        self._autosave.save(self._played)
        if before.in_setup:
            say(f"{before.turn} sets up {move}.")
        else:
            route = board.spell_route(before, move)
            say(f"{before.turn} plays {format_line(before, [move])}: {route}")
        if self._played.is_over or self._played.turn in self._played.people:
            self._show()

    def _search(self, *, as_opponent: bool = False, **options: Any) -> Analysis:
        """The opponent plays at its level, and plays on. Advice is at full skill, and neutral."""
        engine, played = self._engine, self._played
        engine.skill = played.skill if as_opponent else FULL_SKILL
        engine.contempt = AGAINST_A_PERSON if as_opponent else 0
        engine.play_on_line = not as_opponent
        return engine.analyse(played.game, Limit(time=played.seconds), **options)

    def _play_engine(self, among: list[Move] | None = None) -> None:
        self._play(self._search(as_opponent=True, root_moves=among).pv[0])

    def _hint(self) -> None:
        self._require_play()
        analysis = self._search()
        line = analysis.lines[0]
        if not self._position.in_setup:
            self._draw(self._position, Marks.of(self._position, line.pv[0]))
        say(f"Hint: {format_line(self._position, line.pv[:1])} ({line.text})")
        say_lines(texts.repetition_note(self._played.game, analysis))

    def _analyse(self, count: str) -> None:
        """Unlike a hint, this looks at a game that was resigned too."""
        if count not in ("", *map(str, range(1, _MOST_LINES + 1))):
            raise GygesError(f"`analyse` takes a number of lines from 1 to {_MOST_LINES}")
        if self._played.game.outcome():
            self._require_play()
        game, analysis = self._played.game, self._search(multipv=int(count or _LINES), prove=True)
        say(f"Depth {analysis.depth}, with scores for {self._played.turn}:")
        for line in analysis.lines:
            say(f"{line.text:>14}  {format_line(game, line.pv)}")
        say_lines(texts.repetition_note(game, analysis))

    def _moves(self, square: str) -> None:
        self._require_play()
        position = self._position
        if position.in_setup:
            example = texts.setup_example(position.rules)
            raise GygesError(f"a set-up is two pieces of each size in any order, such as {example}")
        start = parse_square(square) if square else None
        moves = [move for move in position.legal_moves() if start in (None, move.start)]
        if not moves:
            raise GygesError(f"{position.turn} has no move from {square.lower()}")
        if start is not None:
            self._draw(position, Marks({move.landing for move in moves}))
        for start in sorted({move.start for move in moves}):
            own = [move for move in moves if move.start == start]
            landings = {square_name(move.landing): "" if move.drop is None else "x" for move in own}
            names = (sign + name for name, sign in sorted(landings.items()))
            say(f"{square_name(start)}: {' '.join(names)}")

    def _undo(self) -> None:
        earlier, was_over = self._before_undo or self._played.record, self._played.is_over
        self._played.undo()
        self._before_undo, self._taken_back = earlier, None
        if was_over or len(earlier.moves) - len(self._played.record.moves) > _TWO_TURNS:
            self._autosave.branch(earlier)
            self._before_undo = None
        self._show()

    def _resign(self) -> None:
        self._require_play()
        self._played.resign()
        say(self._played.result_text(), "bold")

    def _skill(self, level: str) -> None:
        if level not in map(str, range(FULL_SKILL + 1)):
            now = self._played.skill
            raise GygesError(f"`skill` takes a level from 0 to {FULL_SKILL}; it is now {now}")
        self._played.skill = int(level)
        say(f"The engine plays at skill {level}.")

    def _new(self) -> None:
        start = Position.parse("startpos", self._played.record.rules)
        self._switch(PlayedGame.new(start, "gyges play"), Autosave(self._store))

    def _load(self, name: str) -> None:
        record = files.last_game(files.typed_path("load", name))
        self._switch(PlayedGame(record), Autosave(self._store))

    def _games(self, count: str) -> None:
        if count and not re.fullmatch("[1-9][0-9]{0,8}", count):
            raise GygesError("`games` takes the number of games to list")
        self._listed = show_games(self._store, int(count or _LISTED_GAMES))

    def _open(self, number: str) -> None:
        keys = {str(place): key for place, key in enumerate(self._listed, start=1)}
        if number not in keys:
            raise GygesError("`open` takes the number of a game that `games` has listed")
        autosave = Autosave(self._store)
        self._switch(autosave.open(keys[number]), autosave)

    def _switch(self, game: PlayedGame, autosave: Autosave) -> None:
        """A record that does not say who plays it is played as the present game is."""
        old = self._played
        if not game.has_players:
            game.assign_players(old.people)
            game.skill, game.seconds, game.take_back = old.skill, old.seconds, old.take_back
        self._autosave.report(old)
        self._begin(game, autosave)
        self._introduce()

    def _save(self, name: str, overwrite: bool = False) -> None:
        path = files.typed_path("save", name)
        if os.path.lexists(path) and not (overwrite or path in self._saved_as):
            raise FileError(f"{path} exists: `save! {name}` overwrites it")
        files.save(self._played.record, path)
        self._saved_as.add(path)
        say(f"Saved to {path}.")

    def _leave(self) -> None:
        self._autosave.save(self._played)
        say()
        self._autosave.report(self._played)
        if self._autosave.is_latest and not self._played.is_over:
            say("`gyges play --resume` goes on with it.")

    def _flip(self) -> None:
        self._bottom = self._bottom.opponent
        self._show()

    def _history(self) -> None:
        record = self._played.record
        for ply, move in enumerate(record.moves, start=1):
            marked = format_line(record.positions[ply - 1], [move])
            say(f"{move_number(record.start.turn, ply):<6}{marked}")
        if not record.moves:
            say("No move has been played.")

    def _show(self) -> None:
        """The board with the last move on it."""
        record = self._played.record
        marks = Marks.of(record.positions[-2], record.moves[-1]) if record.moves else Marks()
        self._draw(self._position, marks)
        if self._played.is_over:
            say(self._played.result_text(), "bold")
        elif win := self._win_left_by_engine():
            route = board.spell_route(self._position, win)
            say(f"You can win by {route}.", "bold")
            say(f"Play {win}, or type `spare` to let the engine take its move back.")
        elif self._played.take_back and (threats := (idle := passed(self._position)).goal_moves()):
            say(f"{idle.turn} threatens {board.spell_route(idle, threats[0])}", "red")

    def _draw(self, position: Position, marks: Marks) -> None:
        say()
        show(board.draw(position, marks, self._bottom))
        say()

"""An engine that starts at once, speaks any dialect, and misbehaves on request.

It stands on the test referee and shares no code with the product. Tests start it through
`command`; run it with `--help` for the faults.
"""

import argparse
import itertools
import os
import random
import re
import sys
import time
from pathlib import Path

import referee

RULES = ("classic", "modern", "helios")
SETUPS = sorted({"".join(order) for order in itertools.permutations("112233")})
SQUARES = [file + row for row in "123456" for file in "abcdef"] + ["goal"]
STANDARD = "321123/000000/000000/000000/000000/321123 s"
HELIOS_GOAL = 37
HELIOS_OPTIONS = ("maxPly", "maxTime", "maxNodes")
TRIES_FOR_A_MOVE = 12

QUIRKS = {
    "mute": "never finishes the handshake",
    "strict": "exits at a command that it does not know",
    "nameless": "sends no id lines",
    "no-readyok": "ignores isready",
    "deaf": "ignores stop",
    "busy": "answers isready only after a search",
    "impatient": "answers go infinite at once",
    "idle-stop": "answers a stop with no search by a bestmove",
    "twice": "sends every bestmove twice",
    "wordy": "adds words to its bestmove line",
    "bad-pv": "reports a line with an illegal second move",
    "bad-info": "reports numbers that are not numbers",
    "fail-high": "ends each search with a mate that is only a lower bound",
    "fail-low": "ends each search with a score that is only an upper bound",
    "chatter": "prints info lines without end instead of moving",
    "no-history": "ignores the moves of a position command",
    "no-setup": "answers 0000 in the set-up phase",
    "no-clock": "never answers under a clock",
    "no-query": "ignores query",
    "evasive": "answers none to every query about the rules",
    "one-answer": "answers a1-b1 to every query about the rules",
    "no-repetition": "does not see that a repetition ends the game",
    "no-perft": "searches when told to go perft",
    "no-drops-on-a2": "misses North's drops on a2",
    "extra-move": "lists a1-f6 in every perft",
    "repeated-move": "lists its first move twice in every perft",
    "miscount": "adds one to the first count of every perft deeper than one ply",
    "child": "starts a child process, and adds it to the pid file",
}


def command(*flags):
    """The arguments that start this engine. Without `site` it starts in a few milliseconds."""
    return [sys.executable, "-S", str(Path(__file__).resolve()), *map(str, flags)]


def parse_flags():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--dialect", choices=["uci", "ugi", "both", "helios"], default="uci")
    add("--name", default="Fake")
    add("--seed", default="0", help="with the position, it decides the move")
    add(
        "--play",
        choices=["greedy", "random", "first", "careless", "shuffle"],
        default="greedy",
        help="greedy scores if it can, and tries to leave no win; careless never scores, and tries"
        " to leave one; shuffle leaves the board as it is, which soon repeats",
    )
    add("--rules", help="what it plays until told otherwise")
    add("--no-rules", action="store_true", help="offer no Rules option")
    add("--think", type=float, default=0, metavar="SECONDS", help="for each move")
    add("--load", type=float, default=0, metavar="SECONDS", help="for the first isready")
    add("--banner", action="store_true", help="print noise before the handshake")
    add("--sloppy", action="store_true", help="end lines with a space and CRLF")
    add("--flood-stderr", type=int, default=0, metavar="BYTES", help="for each move")
    for fault in ("crash", "stall", "illegal"):
        add(f"--{fault}-after", type=int, metavar="N", help="after N good moves of this process")
    add("--once", type=Path, metavar="FILE", help="those three strike only if FILE is new")
    add("--spin", action="store_true", help="outlive quit and the end of input")
    add("--pid-file", type=Path, metavar="FILE", help="append the process's id")
    add("--transcript", type=Path, metavar="FILE", help="append every line received")
    add(
        "--quirk",
        choices=QUIRKS,
        action="append",
        default=[],
        metavar="NAME",
        help="; ".join(f"{name} {effect}" for name, effect in QUIRKS.items()),
    )
    return parser.parse_args()


def append_line(path, line):
    if path:
        with path.open("a", encoding="utf-8") as file:
            print(line, file=file)


def hang():
    time.sleep(600)  # Longer than any test, yet a stray process does not stay for good.
    os._exit(1)


def move_name(move):
    if isinstance(move, str):
        return move
    start, landing, drop = move
    if drop is None:
        return f"{SQUARES[start]}-{SQUARES[landing]}"
    return f"{SQUARES[start]}x{SQUARES[landing]}-{SQUARES[drop]}"


def parse_move(text):
    if text.isdigit():
        return text
    start, landing, *drop = (SQUARES.index(name) for name in re.split("[-x]", text))
    return start, landing, drop[0] if drop else None


class State:
    """A position. A set-up move is its six digits; other moves are the referee's."""

    def __init__(self, cells, north, won=False):
        self.cells, self.north, self.won = cells, north, won

    @property
    def in_setup(self):
        if self.north:
            return not any(self.cells[6:]) and all(self.cells[:6])
        return not any(self.cells)

    def after(self, move):
        if not isinstance(move, str):
            return State(referee.play(self.cells, move), not self.north, move[1] == referee.GOAL)
        row = bytes(map(int, move))
        return State(self.cells[:30] + row if self.north else row + self.cells[6:], not self.north)


class FakeEngine:
    def __init__(self, flags):
        self.flags, self.quirks = flags, set(flags.quirk)
        self.helios = flags.dialect == "helios"
        self.rules = flags.rules or ("helios" if self.helios else "classic")
        self.history = [State(*referee.parse(STANDARD))]
        self.limits = {}
        self.moves_made = 0
        self.searching = False
        self.owed = []

    def send(self, *lines):
        ending = " \r\n" if self.flags.sloppy else "\n"
        sys.stdout.buffer.write("".join(line + ending for line in lines).encode())
        sys.stdout.buffer.flush()

    def run(self):
        if self.flags.banner or self.helios:
            sys.stdout.buffer.write(b"\xef\xbb\xbf*** Fake \xff engine, says uciok later ***\n\n")
        for line in map(bytes.decode, sys.stdin.buffer):
            append_line(self.flags.transcript, line.strip())
            if line.split() == ["quit"]:
                break
            self.obey(line.split())
        if self.flags.spin:
            hang()

    def obey(self, words):
        match words:
            case ["ugi"] if self.helios:
                options = (f"option {name}" for name in HELIOS_OPTIONS)
                self.send(f"id name {self.flags.name}", *options, "ugiok")
            case ["uci" | "ugi" as greeting] if self.flags.dialect in (greeting, "both"):
                self.greet(greeting)
            case ["isready"]:
                self.get_ready()
            case ["setoption", "name", "Rules", "value", rules]:
                self.rules = rules
            case ["setoption", "name", "Book", "File", "value", "missing"]:
                self.send("info string ERROR: no such book")
            case ["setoption", name, value] if self.helios and name in HELIOS_OPTIONS:
                self.limits[name] = float(value)
            case ["setoption", "name", *_] | ["ucinewgame" | "uginewgame"] if not self.helios:
                pass
            case ["position", *rest] if not self.helios:
                self.set_position(*" ".join(rest).partition(" moves")[::2])
            case ["setpos", "data", digits] if self.helios:
                self.history = [State(bytes(map(int, digits[:36])), north=False)]
            case ["go", "perft", depth] if "no-perft" not in self.quirks:
                self.divide(int(depth))
            case ["go", *limits]:
                self.go(limits)
            case ["stop"]:
                self.stop()
            case ["query", "p1turn" | "gameover" | "result" as question]:
                if "no-query" not in self.quirks:
                    self.send(f"response {self.verdict()[question]}")
            case ["query", *_] if "evasive" in self.quirks:
                self.send("response none")
            case ["query", *_] if "one-answer" in self.quirks:
                self.send("response a1-b1")
            case _ if "strict" in self.quirks:
                sys.exit(f"unknown command {words}")
            case _ if self.helios:
                self.send(f"Unknown Command: '{' '.join(words)}'")

    def greet(self, greeting):
        if "nameless" not in self.quirks:
            self.send(f"id name {self.flags.name}", "id author the tests")
        if not self.flags.no_rules:
            choices = " ".join(f"var {name}" for name in RULES)
            self.send(f"option name Rules type combo default {self.rules} {choices}")
        self.send(
            "option name Hash type spin default 16 min 1 max 1024",
            "option name Own Book type check default false",
            "option name Book File type string default <empty>",
            "option name Clear Hash type button",
        )
        if "mute" not in self.quirks:
            self.send(f"{greeting}ok")

    def get_ready(self):
        time.sleep(self.flags.load)
        self.flags.load = 0
        if self.searching and "busy" in self.quirks:
            self.owed.append("readyok")
        elif "no-readyok" not in self.quirks:
            self.send("readyok")

    def set_position(self, start, moves):
        if start == "startpos":
            self.history = [State(bytes(36), north=False)]
        else:
            text = STANDARD if start == "standard" else start.removeprefix("fen ")
            self.history = [State(*referee.parse(text))]
        for move in () if "no-history" in self.quirks else moves.split():
            self.history.append(self.history[-1].after(parse_move(move)))

    def legal_moves(self, state):
        if state.won or state.in_setup:
            return [] if state.won else list(SETUPS)
        moves = sorted(referee.legal_moves(state.cells, state.north, self.rules), key=move_name)
        if "no-drops-on-a2" in self.quirks and state.north:
            return [move for move in moves if move[2] != SQUARES.index("a2")]
        return moves

    def verdict(self):
        state = self.history[-1]
        repeats = sum(vars(earlier) == vars(state) for earlier in self.history)
        if state.won:
            result = "p1win" if state.north else "p2win"
        elif not self.legal_moves(state) or (repeats >= 3 and "no-repetition" not in self.quirks):
            result = "draw"
        else:
            result = "none"
        truths = {"p1turn": not state.north, "gameover": result != "none"}
        return {"result": result} | {key: str(truth).lower() for key, truth in truths.items()}

    def perft(self, state, depth):
        if depth <= 1:
            return len(self.legal_moves(state)) if depth else 1
        return sum(self.perft(state.after(move), depth - 1) for move in self.legal_moves(state))

    def divide(self, depth):
        state = self.history[-1]
        moves = self.legal_moves(state)
        rows = [[move_name(move), self.perft(state.after(move), depth - 1)] for move in moves]
        if "extra-move" in self.quirks:
            rows.append(["a1-f6", 1])
        if "repeated-move" in self.quirks:
            rows.append(rows[0])
        if "miscount" in self.quirks and depth > 1:
            rows[0][1] += 1
        total = sum(count for _, count in rows)
        self.send(*(f"{name}: {count}" for name, count in rows), "", f"Nodes searched: {total}")

    def go(self, limits):
        if self.helios:
            wanted = {"maxPly": 99, "maxTime": 3600, "maxNodes": 10**12}
            endless = all(self.limits.get(name, top) >= top for name, top in wanted.items())
        else:
            endless = "infinite" in limits and "impatient" not in self.quirks
        if "no-clock" in self.quirks and {"wtime", "p1time"} & set(limits):
            return
        self.searching = True
        self.search()
        if not endless:
            self.answer()

    def stop(self):
        if self.searching and "deaf" not in self.quirks:
            self.answer()
        elif "idle-stop" in self.quirks:
            self.send("bestmove 0000")

    def strikes(self, after):
        if after is None or self.moves_made < after:
            return False
        try:
            if self.flags.once:
                self.flags.once.touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def search(self):
        sys.stderr.write("x" * self.flags.flood_stderr)
        sys.stderr.flush()
        if self.strikes(self.flags.crash_after):
            print("\nthe fake engine crashes", file=sys.stderr, flush=True)
            os._exit(3)
        if self.strikes(self.flags.stall_after):
            hang()
        while "chatter" in self.quirks:
            self.send("info depth 1 nodes 1")
        time.sleep(self.flags.think)
        move = (0, 0, 0) if self.strikes(self.flags.illegal_after) else self.choose()
        self.moves_made += 1
        (self.report_as_helios if self.helios else self.report)(move)

    def report(self, move):
        if move is None:
            self.owed = ["bestmove 0000"]
            return
        name = move_name(move)
        score = "mate 1" if name.endswith("goal") else "cp 12"
        nodes = "many" if "bad-info" in self.quirks else 100
        line = f"{name} a1xa1-a1" if "bad-pv" in self.quirks else name
        self.send(f"info depth 1 score {score} nodes {nodes} time 2 pv {line}")
        if "fail-high" in self.quirks:
            self.send(f"info depth 2 score mate 5 lowerbound nodes 300 pv {line}")
        if "fail-low" in self.quirks:
            self.send(f"info depth 2 score cp -900 upperbound wdl 0 1 999 nodes 300 pv {line}")
        self.owed = [f"bestmove {name}" + (" score 12" if "wordy" in self.quirks else "")]

    def report_as_helios(self, move):
        if move is None:
            self.owed = ["bestmove null score 0 time 0.000"]
            return
        start, landing, drop = move
        scores = landing == referee.GOAL
        squares = (start, HELIOS_GOAL if scores else landing, drop)
        name = "|".join(str(square) for square in squares if square is not None)
        choice = f"bestmove {name} score {100_000_000 if scores else 12}"
        self.send(f"info ply 1 {choice} nodes 100 nps 50000 time 0.002 pv {name}")
        self.owed = [f"{choice} time 0.002"]

    def answer(self):
        self.searching = False
        self.send(*self.owed * (2 if "twice" in self.quirks else 1))

    def choose(self):
        state, style = self.history[-1], self.flags.play
        moves = self.legal_moves(state)
        if not moves or (state.in_setup and "no-setup" in self.quirks):
            return None
        if style == "first":
            return moves[0]
        random.Random(f"{self.flags.seed} {state.cells.hex()} {state.north}").shuffle(moves)
        if style == "random" or state.in_setup:
            return moves[0]
        goals = [move for move in moves if move[1] == referee.GOAL]
        if goals and style == "greedy":
            return goals[0]
        others = [move for move in moves if move[1] != referee.GOAL] or goals
        if style == "shuffle":
            return next((m for m in others if state.after(m).cells == state.cells), others[0])
        for move in others[: TRIES_FOR_A_MOVE if style == "greedy" else None]:
            loses = referee.can_win(state.after(move).cells, not state.north, self.rules)
            if loses == (style == "careless"):
                return move
        return others[0]


def main():
    flags = parse_flags()
    append_line(flags.pid_file, os.getpid())
    if "child" in flags.quirk:
        import subprocess

        child = subprocess.Popen(command("--spin"), stdin=subprocess.DEVNULL)
        append_line(flags.pid_file, child.pid)
    FakeEngine(flags).run()


if __name__ == "__main__":
    main()

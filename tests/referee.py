"""A slow referee that walks every move step by step. It shares no code with the product.

A board is a sequence of 36 sizes, a1 first. A move is `(start, landing, drop)`, where `drop` is
None without a replacement and `landing` is GOAL for a winning move. Rules are given by name,
with their options: `modern+no-replacement`. The set-up has functions of its own, at the end.
"""

from itertools import product

GOAL = 36


def read_rules(rules_name):
    """The rule set and the set of its options."""
    edition, *options = rules_name.split("+")
    assert edition in ("classic", "modern", "helios")
    assert set(options) <= {"no-replacement", "two-rows"}
    return edition, set(options)


def neighbours(square):
    row, file = divmod(square, 6)
    around = [(row + 1, file), (row - 1, file), (row, file + 1), (row, file - 1)]
    return [6 * r + f for r, f in around if 0 <= r < 6 and 0 <= f < 6]


NEIGHBOURS = [neighbours(square) for square in range(36)]


def occupied_rows(cells, north):
    """The rows that hold a piece, nearest to that player first."""
    rows = [row for row in range(6) if any(cells[6 * row : 6 * row + 6])]
    return rows[::-1] if north else rows


def routes(cells, north, rules_name, start):
    """Yield every way for the piece on `start` to end a leg, as the tuple of its landings."""
    edition, _ = read_rules(rules_name)
    board = list(cells)
    board[start] = 0
    last_row = 0 if north else 5

    def walk(path, steps_left, landings):
        here = path[-1]
        if steps_left == 1 and here // 6 == last_row:
            yield (*landings, GOAL)
        for there in NEIGHBOURS[here]:
            if edition == "classic":
                if there in path:
                    continue
            elif there in landings or uses_edge(path, here, there):
                continue
            if steps_left > 1:
                if not board[there]:
                    yield from walk([*path, there], steps_left - 1, landings)
            elif there != start or edition == "helios":
                yield (*landings, there)
                if board[there]:
                    yield from walk([*path, there], board[there], (*landings, there))

    return walk([start], cells[start], ())


def uses_edge(path, one, other):
    return any({path[i], path[i + 1]} == {one, other} for i in range(len(path) - 1))


def piece_moves(cells, north, rules_name, start):
    """The moves of the piece on `start`, whichever row it is on."""
    their_row = occupied_rows(cells, not north)[0]
    drops = [
        square
        for square in range(36)
        if (not cells[square] or square == start)
        and (square // 6 >= their_row if north else square // 6 <= their_row)
    ]
    moves = set()
    for landing in {route[-1] for route in routes(cells, north, rules_name, start)}:
        if landing in (GOAL, start) or not cells[landing]:
            moves.add((start, landing, None))
        elif "no-replacement" not in read_rules(rules_name)[1]:
            moves.update((start, landing, drop) for drop in drops)
    return moves


def legal_moves(cells, north, rules_name):
    """The set of moves of the player to move."""
    for row in occupied_rows(cells, north):
        moves = set()
        for start in range(6 * row, 6 * row + 6):
            if cells[start]:
                moves |= piece_moves(cells, north, rules_name, start)
        if moves or read_rules(rules_name)[0] == "helios":
            return moves
    return set()


def can_win(cells, north, rules_name):
    """Whether the player to move has a goal move."""
    return any(landing == GOAL for _, landing, _ in legal_moves(cells, north, rules_name))


def play(cells, move):
    """The board after `move`, as bytes. A scoring piece leaves the board."""
    start, landing, drop = move
    board = list(cells)
    piece, board[start] = board[start], 0
    if drop is not None:
        board[drop] = board[landing]
    if landing != GOAL:
        board[landing] = piece
    return bytes(board)


def parse(text):
    """`(cells, north)` of a position in the standard notation."""
    rows, side = text.split()
    return bytes(int(digit) for digit in rows.replace("/", "")), side == "n"


def safe_moves(cells, north, rules_name):
    """The moves that win, or that leave the opponent no goal move."""
    return {
        move
        for move in legal_moves(cells, north, rules_name)
        if move[1] == GOAL or not can_win(play(cells, move), not north, rules_name)
    }


def wins_within(cells, north, rules_name, plies):
    """Whether the player to move can force a goal in so many plies. Having no move is a draw."""
    moves = legal_moves(cells, north, rules_name)
    if any(landing == GOAL for _, landing, _ in moves):
        return True
    return plies >= 3 and any(
        loses_within(after, not north, rules_name, plies - 1)
        for after in {play(cells, move) for move in moves}
    )


def loses_within(cells, north, rules_name, plies):
    moves = legal_moves(cells, north, rules_name)
    if not moves or any(landing == GOAL for _, landing, _ in moves):
        return False
    return all(
        wins_within(after, not north, rules_name, plies - 1)
        for after in {play(cells, move) for move in moves}
    )


def setups(north, rules_name):
    """The board of each of a player's set-ups, with no other piece on it."""
    rows = 2 if "two-rows" in read_rules(rules_name)[1] else 1
    squares = range(36 - 6 * rows, 36) if north else range(6 * rows)
    boards = {bytes(36)}
    for size in (1, 1, 2, 2, 3, 3):
        boards = {
            board[:square] + bytes([size]) + board[square + 1 :]
            for board, square in product(boards, squares)
            if not board[square]
        }
    return boards

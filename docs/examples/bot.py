"""A GTP engine that likes corners and leaves few replies. Its argument is a corner's worth."""

from __future__ import annotations

import sys

CORNER = int(sys.argv[1]) if sys.argv[1:] else 0
CORNERS = ("a1", "h1", "a8", "h8")
SQUARES = {f"{'abcdefgh'[x]}{y + 1}": complex(x, y) for x in range(8) for y in range(8)}
Board = dict[complex, int]


def play(board: Board, side: int, at: complex) -> Board | None:
    flips: list[complex] = []
    for step in (1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
        end = next(n for n in range(1, 9) if board.get(at + n * step) != -side)
        flips += [at + n * step for n in range(1, end) if board.get(at + end * step) == side]
    return board | dict.fromkeys([at, *flips], side) if flips else None


def moves(board: Board, side: int) -> dict[str, Board]:
    empty = ((name, at) for name, at in SQUARES.items() if at not in board)
    return {name: after for name, at in empty if (after := play(board, side, at))}


board: Board = {}
for command, *words in filter(None, (line.lower().split() for line in sys.stdin)):
    side, reply = 1 if words and words[0][0] == "b" else -1, "="
    if command == "clear_board":
        board = {3 + 3j: -1, 4 + 4j: -1, 3 + 4j: 1, 4 + 3j: 1}
    elif command == "play":
        board = moves(board, side)[words[1]]
    elif command == "genmove":
        options = moves(board, side)
        best = max(options, key=lambda n: CORNER * (n in CORNERS) - len(moves(options[n], -side)))
        board, reply = options[best], f"= {best}"
    else:
        reply = "? unknown command"
    print(reply, end="\n\n", flush=True)

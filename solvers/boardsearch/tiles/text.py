"""Boards and paths as text."""

import textwrap
from collections.abc import Iterator, Sequence

from boardsearch.tiles.instance import Board, Puzzle

_MOST_MOVES_SHOWN = 5000


def draw(board: Sequence[int], cols: int) -> str:
    """A board as a grid, with `_` for the blank."""
    width = len(str(len(board) - 1))
    cells = [str(tile or "_").rjust(width) for tile in board]
    return "\n".join(" ".join(cells[first : first + cols]) for first in range(0, len(cells), cols))


def boards_along(puzzle: Puzzle, moves: Sequence[int]) -> Iterator[Board]:
    """The board before the first move and after each."""
    board = list(puzzle.board)
    yield puzzle.board
    for tile in moves:
        blank = board.index(0)
        cell = board.index(tile)
        board[blank] = tile
        board[cell] = 0
        yield tuple(board)


def render(puzzle: Puzzle, moves: Sequence[object], label: str = "Tiles moved") -> str:
    """The board and the moves, which are the tiles to move unless the label says otherwise."""
    shown = " ".join(map(str, moves[:_MOST_MOVES_SHOWN])) or "none"
    if len(moves) > _MOST_MOVES_SHOWN:
        shown += f" … and {len(moves) - _MOST_MOVES_SHOWN:,} more"
    grid = draw(puzzle.board, puzzle.cols)
    path = textwrap.fill(f"{label}: {shown}", 88)
    return f"{grid}\n\n{path}"

"""The picture of a board, for notebooks, animations and an audit's counterexample."""

from boardsearch.search.defining.drawing import DARK, LIGHT, Shape
from boardsearch.tiles.instance import Board, Puzzle

_BLANK = "#ffffff"


def shapes_of(puzzle: Puzzle, board: Board) -> list[Shape]:
    """A square for each cell. A tile in its goal cell is dark."""
    shapes = []
    for cell, tile in enumerate(board):
        row, col = divmod(cell, puzzle.cols)
        colour = DARK if tile == puzzle.goal[cell] else LIGHT
        shapes.append(Shape(col, row, 0.93, 0.93, colour if tile else _BLANK, str(tile or "")))
    return shapes

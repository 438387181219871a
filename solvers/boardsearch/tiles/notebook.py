"""A puzzle in a notebook."""

from collections.abc import Sequence

from markupsafe import Markup

from boardsearch.core import markup
from boardsearch.search.defining.drawing import DARK, LIGHT, Shape
from boardsearch.search.defining.svg import figure
from boardsearch.tiles.instance import Board, Puzzle

_BLANK = "#ffffff"


def figures(puzzle: Puzzle, solution: Sequence[int] | None) -> Markup:
    """The board and the goal, and a solution's moves. A tile in its goal cell is dark."""
    title = f"Tiles, {puzzle.rows}x{puzzle.cols}"
    if puzzle.weighted:
        title += f", cost {puzzle.cost}"
    start = figure("Start", _shapes(puzzle, puzzle.board))
    goal = figure("Goal", _shapes(puzzle, puzzle.goal))
    shown = markup.heading(title) + markup.side_by_side([start, goal])
    if solution is not None:
        shown += markup.steps("Tiles moved", solution)
    return shown


def _shapes(puzzle: Puzzle, board: Board) -> list[Shape]:
    shapes = []
    for cell, tile in enumerate(board):
        row, col = divmod(cell, puzzle.cols)
        colour = DARK if tile == puzzle.goal[cell] else LIGHT
        shapes.append(Shape(col, row, 0.93, 0.93, colour if tile else _BLANK, str(tile or "")))
    return shapes

"""A puzzle in a notebook."""

from collections.abc import Sequence

from markupsafe import Markup

from boardsearch.core import markup
from boardsearch.search.defining.svg import figure
from boardsearch.tiles.drawing import shapes_of
from boardsearch.tiles.instance import Puzzle


def figures(puzzle: Puzzle, solution: Sequence[int] | None) -> Markup:
    """The board and the goal, and a solution's moves. A tile in its goal cell is dark."""
    title = f"Tiles, {puzzle.rows}x{puzzle.cols}"
    if puzzle.weighted:
        title += f", cost {puzzle.cost}"
    start = figure("Start", shapes_of(puzzle, puzzle.board))
    goal = figure("Goal", shapes_of(puzzle, puzzle.goal))
    shown = markup.heading(title) + markup.side_by_side([start, goal])
    if solution is not None:
        shown += markup.steps("Tiles moved", solution)
    return shown

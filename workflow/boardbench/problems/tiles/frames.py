"""The animation of a tile path."""

from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import DARK, INK, LATEST, PAPER, Canvas, Frame
from boardbench.animation.paths import step_caption
from boardbench.contract import Event
from boardsearch.core.result import Result
from boardsearch.tiles.instance import Puzzle


def frames(puzzle: Puzzle, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """Each board of the path. A tile is blue if it has just moved, and dark in its goal cell."""
    for step, event in enumerate(events):
        before = events[max(step - 1, 0)]["board"]
        canvas = Canvas(puzzle.rows, puzzle.cols)
        for cell, tile in enumerate(event["board"]):
            if not tile:
                continue
            if tile != before[cell]:
                colour = LATEST
            elif tile == puzzle.goal[cell]:
                colour = INK
            else:
                colour = DARK
            square = divmod(cell, puzzle.cols)
            canvas.fill(square, colour, margin=0.04)
            canvas.text(square, str(tile), INK if colour == DARK else PAPER, 0.42)
        yield Frame(canvas, step_caption(step, event))

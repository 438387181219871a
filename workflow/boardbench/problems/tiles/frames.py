"""The animation of a tile path, and the picture of a board in that of a search."""

from collections.abc import Iterator, Sequence
from functools import partial

from boardbench.animation.canvas import DARK, INK, LATEST, PAPER, Canvas, Frame, KeyEntry
from boardbench.animation.paths import step_caption
from boardbench.animation.shapes import Scenery
from boardbench.contract import Event
from boardsearch.core.result import Result
from boardsearch.tiles.drawing import shapes_of
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.text import boards_along

_MEANINGS = {LATEST: "the tile that moved", INK: "tile in place", DARK: "out of place"}


def scenery(puzzle: Puzzle) -> Scenery:
    """A tile is dark in its goal cell."""
    return Scenery(partial(shapes_of, puzzle), _MEANINGS)


def states_along(puzzle: Puzzle, solution: Sequence[int]) -> list[Board]:
    """The boards of a path."""
    return list(boards_along(puzzle, solution))


def key(puzzle: Puzzle, events: Sequence[Event]) -> list[KeyEntry]:
    """What the colours of `frames` mean."""
    return [KeyEntry(colour, meaning) for colour, meaning in _MEANINGS.items()]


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

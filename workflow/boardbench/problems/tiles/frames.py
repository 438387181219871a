"""The animation of a tile path."""

from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import Frame
from boardbench.animation.paths import path_frames
from boardbench.contract import Event
from boardsearch.core.result import Result
from boardsearch.tiles.instance import Puzzle


def frames(puzzle: Puzzle, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """Each board of the path."""
    return path_frames(events, "board", puzzle.goal, puzzle.cols, blank=0)

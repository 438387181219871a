"""The animation of a search for a knight's tour."""

from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import GIVEN, INK, LATEST, WRONG, Canvas, Frame, KeyEntry
from boardbench.contract import Event
from boardsearch.base.notation import Square
from boardsearch.core.result import Result, Status
from boardsearch.knight.instance import Tour


def key(tour: Tour, events: Sequence[Event]) -> list[KeyEntry]:
    """What the colours of `frames` mean."""
    if any(event["event"] == "progress" for event in events):
        return [KeyEntry(LATEST, "the square just added"), KeyEntry(INK, "added before")]
    return [
        KeyEntry(GIVEN, "the first square", "●"),
        KeyEntry(INK, "the path", "━"),
        KeyEntry(LATEST, "its end", "♞"),
        KeyEntry(WRONG, "a move taken back", "✕"),
    ]


def frames(tour: Tour, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """A frame for each move and undo, or for each square that a count adds; then the tour."""
    path: list[Square] = []
    for event in events:
        square = event["row"], event["col"]
        if event["event"] == "undo":
            path.pop()
            caption = "Back from {},{}".format(*square)
            yield Frame(_draw(tour, path, left=square), f"{caption}; {_visited(tour, path)}")
            continue
        path.append(square)
        if event["event"] == "place":
            yield Frame(_draw(tour, path), "To {},{}; {}".format(*square, _visited(tour, path)))
        else:
            caption = "Added {},{}; states at the frontier: {:,}".format(*square, event["states"])
            yield Frame(_added(tour, path), caption)
    if result.status is Status.SOLVED and result.solution is not None:
        path = [divmod(square, tour.cols) for square in result.solution]
        if tour.closed:
            path += path[:1]
        yield Frame(_draw(tour, path), "The tour")


def _visited(tour: Tour, path: Sequence[Square]) -> str:
    return f"{len(path):,} of {tour.rows * tour.cols:,} squares"


def _draw(tour: Tour, path: Sequence[Square], left: Square | None = None) -> Canvas:
    """The board with the knight's path. `left` is the square of a move that was just undone."""
    canvas = Canvas(tour.rows, tour.cols)
    canvas.chequer()
    if not path:
        return canvas
    canvas.line(path, INK, 0.04)
    for square in path:
        canvas.dot(square, INK, 0.09)
    canvas.dot(path[0], GIVEN, 0.2)
    if left:
        canvas.line([path[-1], left], WRONG)
        canvas.text(left, "✕", WRONG, 0.6)
    canvas.text(path[-1], "♞", LATEST, 0.9)
    return canvas


def _added(tour: Tour, squares: Sequence[Square]) -> Canvas:
    """The board with the squares that a count has added so far, the latest in blue."""
    canvas = _draw(tour, ())
    for square in squares:
        canvas.fill(square, LATEST if square == squares[-1] else INK, margin=0.1)
    return canvas

"""The animation of a search for a placement of queens."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from boardbench.animation.canvas import (
    ATTACKED,
    GIVEN,
    GONE,
    INK,
    LATEST,
    WRONG,
    Canvas,
    Frame,
    KeyEntry,
)
from boardbench.contract import Event
from boardsearch.base.notation import Square
from boardsearch.core.result import Result, Status
from boardsearch.queens.instance import Queens


def key(queens: Queens, events: Sequence[Event]) -> list[KeyEntry]:
    """What the colours of `frames` mean."""
    entries = [
        KeyEntry(LATEST, "just placed", "♛"),
        KeyEntry(INK, "placed before", "♛"),
        KeyEntry(GONE, "just removed", "♕"),
    ]
    if queens.placed:
        entries.append(KeyEntry(GIVEN, "given", "♛"))
    if any("conflicts" in event for event in events):
        return [*entries, KeyEntry(WRONG, "a conflict", "━")]
    return [*entries, KeyEntry(ATTACKED[1], "attacked")]


def frames(queens: Queens, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """A frame for each placement and undo, or for each step of a local search; then the answer."""
    in_steps = any(event["event"] == "progress" for event in events)
    board = set[Square]()
    shown = set[Square]()
    for event in events:
        if event["event"] != "progress":
            board ^= {(event["row"], event["col"])}  # a placement adds a queen, an undo removes it
        if event["event"] == "progress" or not in_steps:
            canvas = _draw(queens, board, shown, shade="conflicts" not in event)
            yield Frame(canvas, _caption(event))
            shown = set(board)
    if result.status is Status.SOLVED and result.solution is not None:
        final = {(row, col) for col, row in enumerate(result.solution)}
        yield Frame(_draw(queens, final, final, shade=False), "No queen attacks another")


def _caption(event: Event) -> str:
    if "conflicts" in event:
        climb = f", from random board {event['restarts'] + 1:,}" if event["restarts"] else ""
        return f"Step {event['step']:,}{climb}; conflicts: {event['conflicts']:,}"
    if "solutions" in event:
        return f"Solutions so far: {event['solutions']:,}"
    action = "Placed at" if event["event"] == "place" else "Taken back from"
    return f"{action} {event['row']},{event['col']}"


def _attacks(one: Square, other: Square) -> bool:
    down = abs(one[0] - other[0])
    across = abs(one[1] - other[1])
    return down == across or not down or not across


def _draw(queens: Queens, board: set[Square], before: set[Square], shade: bool) -> Canvas:
    canvas = Canvas(queens.n, queens.n)
    all_queens = board | set(queens.placed)
    canvas.chequer()
    if shade:
        _shade_attacked(canvas, all_queens)
    for square in before - board:
        canvas.text(square, "♕", GONE, 0.9)
    for pair in combinations(all_queens, 2):
        if _attacks(*pair):
            canvas.line(pair, WRONG)
    for square in all_queens:
        if square in queens.placed:
            colour = GIVEN
        elif square in before:
            colour = INK
        else:
            colour = LATEST
        canvas.text(square, "♛", colour, 0.9)
    return canvas


def _shade_attacked(canvas: Canvas, queens: Collection[Square]) -> None:
    def lines(row: int, col: int) -> set[tuple[int, int]]:
        """The row, column and two diagonals through a square, each as (direction, index)."""
        return set(enumerate((row, col, row + col, row - col)))

    taken = {line for queen in queens for line in lines(*queen)}
    for row in range(canvas.rows):
        for col in range(canvas.cols):
            if taken & lines(row, col) and (row, col) not in queens:
                canvas.fill((row, col), ATTACKED[(row + col) % 2])

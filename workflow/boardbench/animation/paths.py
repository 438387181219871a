"""The frames of a path through states, for tiles and for a problem of one's own."""

from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import DARK, INK, LATEST, PAPER, Canvas, Frame
from boardbench.contract import Event


def path_frames(
    events: Sequence[Event], key: str, goal: Sequence[int], cols: int, blank: int | None
) -> Iterator[Frame]:
    """Each event's state as numbered tiles: blue if it has just changed, and dark if it is home."""
    size = min(0.42, 1.1 / len(str(max((max(event[key]) for event in events), default=0))))
    for step, event in enumerate(events):
        state = event[key]
        before = events[max(step - 1, 0)][key]
        canvas = Canvas(-(-len(state) // cols), cols)
        for cell, number in enumerate(state):
            if number != blank:
                colour = LATEST if number != before[cell] else INK if number == goal[cell] else DARK
                canvas.fill(divmod(cell, cols), colour, margin=0.04)
                canvas.text(divmod(cell, cols), str(number), INK if colour == DARK else PAPER, size)
        values = ", ".join(f"{name.upper()} = {event[name]:.6g}" for name in "fgh")
        yield Frame(canvas, f"{f'Move {step:,}' if step else 'Start'}: {values}")

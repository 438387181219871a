"""The frames of a path through states, for tiles and for users' problems."""

import math
from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import DARK, INK, LATEST, PAPER, Canvas, Frame
from boardbench.contract import Event


def path_frames(
    events: Sequence[Event], key: str, goal: Sequence[int], cols: int, blank: int | None
) -> Iterator[Frame]:
    """A frame for each event, which shows the state `event[key]` as numbered tiles.

    A tile is blue if its cell has just changed, dark if it is in its goal cell, and else grey.
    """
    largest_number = max((max(event[key]) for event in events), default=0)
    text_size = min(0.42, 1.1 / len(str(largest_number)))
    for step, event in enumerate(events):
        state = event[key]
        before = events[max(step - 1, 0)][key]
        canvas = Canvas(math.ceil(len(state) / cols), cols)
        for cell, number in enumerate(state):
            if number == blank:
                continue
            if number != before[cell]:
                colour = LATEST
            elif number == goal[cell]:
                colour = INK
            else:
                colour = DARK
            square = divmod(cell, cols)
            canvas.fill(square, colour, margin=0.04)
            canvas.text(square, str(number), INK if colour == DARK else PAPER, text_size)
        when = f"Move {step:,}" if step else "Start"
        values = ", ".join(f"{name.upper()} = {event[name]:.6g}" for name in "fgh")
        yield Frame(canvas, f"{when}: {values}")

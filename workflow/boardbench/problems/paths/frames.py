"""The animation of a path of a problem that a plug-in declares."""

import math
from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import Frame
from boardbench.animation.paths import path_frames
from boardbench.contract import Event
from boardsearch.core.result import Result
from boardsearch.search.defining.problem import UserInstance


def frames(instance: UserInstance, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """Each state of the path as a row of numbers, or as several rows if it is long."""
    cols = min(len(instance.goal), max(16, math.isqrt(len(instance.goal))))
    return path_frames(events, "state", instance.goal, cols, blank=None)

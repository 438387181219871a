"""Breadth-first search from both ends (Pohl, 1971); the loop is `breadth_first`."""

import numpy as np

from boardsearch.core.components import algorithm
from boardsearch.core.result import GENERATED, Answer, Status, solved
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import BLIND_COUNTERS, geometry_of
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.breadth_first import BreadthFirst


@algorithm(title="Bidirectional breadth-first", counters=BLIND_COUNTERS, optimal=lambda: True)
def bidirectional_bfs(puzzle: Puzzle, _: None, run: Run) -> Answer:
    """Breadth-first from the board and from the goal, the smaller front first, until they meet."""
    geometry = geometry_of(*puzzle.setting)
    forward, backward = (
        BreadthFirst(geometry, puzzle.board, run),
        BreadthFirst(geometry, puzzle.goal, run),
    )
    run.counters[GENERATED] = 2
    # Both trees hold whole layers, and all but their fronts are known to be apart. So the first
    # board that they are found to share is on a shortest path.
    while forward.front and backward.front:
        search, other = (
            (forward, backward) if forward.front <= backward.front else (backward, forward)
        )
        if search.spread(towards=other.tree):
            meeting = tuple(search.tree.boards(np.array([search.last_taken]))[0].tolist())
            there, back = (
                side.tree.path_to(side.tree.find(meeting)) for side in (forward, backward)
            )
            return solved(there + back[::-1])
    return Answer(Status.UNSOLVABLE, "the two searches never meet")

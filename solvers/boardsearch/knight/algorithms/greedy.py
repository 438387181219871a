"""Follow the heuristic, and never undo."""

from boardsearch.core.registry import algorithm
from boardsearch.core.result import EXHAUSTED, FOUND, ITERATIONS, PAUSED, Answer, Status, solved
from boardsearch.jit.compiling import Array, kernel
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import MoveHeuristic, Walk, new_walk, solution_of
from boardsearch.runtime.run import Run


@algorithm(title="Greedy", default_heuristic="warnsdorff", tasks=("first",), complete=False)
def greedy(tour: Tour, heuristic: MoveHeuristic, run: Run) -> Answer:
    """Always take the heuristic's first choice, and give up at a dead end."""
    walk = new_walk(tour, run)
    if run.drive(_advance, walk, heuristic) == FOUND:
        return solved(solution_of(tour, walk.path))
    if walk.length[0] == len(walk.path):
        return Answer(Status.GAVE_UP, "it visited every square, but ended away from the start")
    return Answer(Status.GAVE_UP, f"stuck after {walk.length[0]:,} of {len(walk.path):,} squares")


@kernel
def _advance(walk: Walk, heuristic: MoveHeuristic, counters: Array, stop: int) -> int:
    while counters[ITERATIONS] < stop:
        square = walk.start
        if walk.length[0]:
            moves = walk.open_moves(walk.end())
            if not moves:
                return EXHAUSTED
            square = walk.end() + walk.step[walk.best_move(moves, heuristic)]
        walk.enter(square, heuristic)
        counters[ITERATIONS] += 1
        if walk.is_tour():
            return FOUND
    return PAUSED

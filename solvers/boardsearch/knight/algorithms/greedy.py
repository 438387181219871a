"""Follow the heuristic, and never undo."""

from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer, Status, solved
from boardsearch.jit.compiling import kernel
from boardsearch.knight.instance import Tour
from boardsearch.knight.walk import MoveHeuristic, Walk, new_walk, solution_of
from boardsearch.runtime.counts import Counts
from boardsearch.runtime.run import Run


@algorithm(title="Greedy", default_heuristic="warnsdorff", tasks=("first",), complete=False)
def greedy(tour: Tour, heuristic: MoveHeuristic, run: Run) -> Answer:
    """Always take the heuristic's first choice, and give up at a dead end."""
    walk = new_walk(tour, run)
    counts = Counts()
    if counts.search(run, _follow, walk, heuristic, counts):
        return solved(solution_of(tour, walk.path))
    if walk.length[0] == len(walk.path):
        return Answer(Status.GAVE_UP, "it visited every square, but ended away from the start")
    return Answer(Status.GAVE_UP, f"stuck after {walk.length[0]:,} of {len(walk.path):,} squares")


@kernel
def _follow(walk: Walk, heuristic: MoveHeuristic, counts: Counts) -> bool:
    walk.enter(walk.start, heuristic)
    counts.count_iteration()
    while not walk.is_tour():
        counts.check_limits()
        moves = walk.open_moves(walk.end())
        if not moves:
            return False
        move = walk.best_move(moves, heuristic)
        walk.enter(walk.end() + walk.step[move], heuristic)
        counts.count_iteration()
    return True

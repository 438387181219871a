"""Breadth-first search; the loop is `breadth_first`."""

from boardsearch.core.components import algorithm
from boardsearch.core.result import GENERATED, Answer, Status, solved
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import BLIND_COUNTERS, geometry_of
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.breadth_first import BreadthFirst
from boardsearch.tiles.tuned.tree import Tree


@algorithm(title="Breadth-first", counters=BLIND_COUNTERS, optimal=lambda: True)
def bfs(puzzle: Puzzle, _: None, run: Run) -> Answer:
    """Take up every board one move away, then two, and so on, until the goal."""
    search, goal = (
        BreadthFirst(geometry_of(*puzzle.setting), puzzle.board, run),
        Tree(puzzle.goal, run),
    )
    run.counters[GENERATED] = 1
    while search.front:
        if search.spread(towards=goal):
            return solved(search.tree.path_to(search.last_taken))
    return Answer(Status.UNSOLVABLE, "no reachable board is the goal")

"""Greedy best-first search (Doran and Michie, 1966); the loop is `best_first`."""

from boardsearch.core.components import algorithm
from boardsearch.core.result import Answer
from boardsearch.runtime.run import Run
from boardsearch.tiles.geometry import GUIDED_COUNTERS, TileHeuristic
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.tuned.best_first import Ranking, best_first


@algorithm(title="Greedy best-first", default_heuristic="manhattan", counters=GUIDED_COUNTERS)
def greedy(puzzle: Puzzle, heuristic: TileHeuristic, run: Run) -> Answer:
    """Take the open node of lowest h, the shallowest among equals. Quick, with long paths."""
    ranking = Ranking(g_weight=0, h_weight=1, tie_weight=1, oldest_first=False)
    return best_first(puzzle, heuristic, run, ranking)

"""Another library's solver as an algorithm. Needs `pip install --no-deps slidingpuzzle==0.1.5`.

IDA* is optimal in principle, so it is declared so here. But this one misses the shortest path on
some boards, and examples/config.yaml shows the pipeline catching that.
"""

import slidingpuzzle

from boardsearch import Found, tiles


@tiles.algorithm(optimal=True)
def slidingpuzzle_ida(instance):
    """IDA* from the slidingpuzzle package, which knows only the goal blank_last."""
    if instance.goal != (*range(1, len(instance.goal)), 0):
        return None
    board = slidingpuzzle.from_iter(instance.rows, instance.cols, instance.board)
    result = slidingpuzzle.search(board, "ida*")
    moves = slidingpuzzle.solution_as_tiles(board, result.solution)
    return Found(moves, expanded=result.expanded, generated=result.generated)

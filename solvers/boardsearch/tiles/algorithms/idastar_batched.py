"""IDA* that expands nodes a batch at a time. The kernels are in `tiles/tuned/batched/`.

A finished threshold visits exactly the nodes that `idastar` does, in another order. So the counts
of the two differ only in the last threshold, which stops at the first goal. With `prune`, the
first move of KORF_ORDER is taken first, as in `idastar`, so that their counts there are closer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from boardsearch.core.components import PRUNE
from boardsearch.core.registry import algorithm
from boardsearch.core.result import FOUND, GENERATED, INITIAL_H, Answer, solved
from boardsearch.jit.compiling import Array
from boardsearch.runtime.run import Run
from boardsearch.runtime.threads import THREADS, WorkerPool
from boardsearch.tiles.geometry import INFORMED_COUNTERS, KORF_ORDER
from boardsearch.tiles.heuristics.patterns.catalogue import Catalogue
from boardsearch.tiles.heuristics.patterns.lookup import Patterns
from boardsearch.tiles.instance import Board, Puzzle
from boardsearch.tiles.tuned.batched.catalogue_stack import CatalogueStack
from boardsearch.tiles.tuned.batched.manhattan_stack import ManhattanStack
from boardsearch.tiles.tuned.batched.pattern_stack import PatternStack
from boardsearch.tiles.tuned.batched.stack import GOAL_TRAIL, NEXT_THRESHOLD, TRAIL_MOVES, NodeStack

_MOST_CELLS = 25
_RECOVERY_SLICE = 200_000  # iterations between two checks of the limits, while rebuilding the path
_STACKS: dict[type, Any] = {Patterns: PatternStack, Catalogue: CatalogueStack}


def _unsupported(puzzle: Puzzle, threads: int, prune: bool) -> str | None:
    return f"supports up to {_MOST_CELLS} cells" if len(puzzle.goal) > _MOST_CELLS else None


@algorithm(
    title="Batched IDA*",
    default_heuristic="manhattan",
    only_heuristics=("manhattan", "pdb"),
    parameters=(THREADS, PRUNE),
    any_cost=False,
    counters=INFORMED_COUNTERS,
    bound=lambda: 1,
    unsupported=_unsupported,
)
def idastar_batched(puzzle: Puzzle, heuristic: Any, run: Run, threads: int, prune: bool) -> Answer:
    """IDA* on batches of nodes, with vector instructions and prefetching; up to 25 cells."""
    kind = _STACKS.get(type(heuristic), ManhattanStack)
    stacks = [kind(puzzle, heuristic, prune) for _ in range(threads)]
    threshold = stacks[0].estimate(puzzle.board)
    run.counters[INITIAL_H] = threshold
    run.counters[GENERATED] = 1
    with WorkerPool(stacks, run.limits.nodes) as pool:
        while _search(stacks, puzzle.board, threshold, pool.advance, run) != FOUND:
            threshold = min(stack.state.item(NEXT_THRESHOLD) for stack in stacks)
    return solved(_recover_path(puzzle, stacks, threshold, run))


def _search(
    stacks: Sequence[NodeStack],
    root: Board,
    threshold: int,
    advance: Callable[[Array, int], int],
    run: Run,
) -> int:
    """Search within one threshold, starting with the root on the first stack."""
    for stack in stacks:
        stack.reset(threshold, root if stack is stacks[0] else None)
    return run.repeat(advance)


def _recover_path(puzzle: Puzzle, stacks: Sequence[NodeStack], length: int, run: Run) -> list[int]:
    """Rebuild the solution path. This counts towards the time, but not the node counts.

    A node stores only the first TRAIL_MOVES moves of its path. So play the goal node's moves,
    search again from the board that they reach, and repeat.
    """
    board = list(puzzle.board)
    tiles = list[int]()
    run.limits = replace(run.limits, nodes=None)
    with WorkerPool(stacks, None) as pool:

        def uncounted(counters: Array, stop: int) -> int:
            return pool.advance(np.zeros_like(counters), _RECOVERY_SLICE)

        while True:
            trail = max(stack.state.item(GOAL_TRAIL) for stack in stacks)
            for step in range(min(TRAIL_MOVES, length - len(tiles))):
                down, right = KORF_ORDER[(trail >> (2 * step)) & 3]
                blank = board.index(0)
                cell = blank + down * puzzle.cols + right
                tiles.append(board[cell])
                board[blank] = board[cell]
                board[cell] = 0
            if len(tiles) == length:
                return tiles
            _search(stacks, tuple(board), length - len(tiles), uncounted, run)

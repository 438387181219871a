"""Counts solutions with symmetries and vector instructions. The kernels are in `counting/`."""

from collections.abc import Sequence

from boardsearch.base.notation import parse_flag
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import ITERATIONS, SOLUTIONS, Answer
from boardsearch.queens.counting.halves import JOINED_SIZES, HalfJoiner, list_bands
from boardsearch.queens.counting.rings import RingCounter
from boardsearch.queens.instance import Queens
from boardsearch.queens.systematic import total
from boardsearch.runtime.run import Run
from boardsearch.runtime.threads import THREADS, Worker, WorkerPool

_LARGEST_N = 32
_FASTER_JOINED = range(18, JOINED_SIZES[-1] + 1)
_JOIN = Parameter(
    "join",
    None,
    parse_flag,
    "join half boards in place of backtracking, for n from 4 to 22; by default from 18, where "
    "it is faster",
    by_shape=lambda rows, cols: rows in _FASTER_JOINED,
    changes_method=True,
)


def _unsupported(queens: Queens, threads: int, join: bool | None) -> str | None:
    if queens.placed:
        return "needs an empty board, for its symmetries"
    if join and queens.n not in JOINED_SIZES:
        return f"can join halves for n from {JOINED_SIZES[0]} to {JOINED_SIZES[-1]}"
    return f"supports n up to {_LARGEST_N}" if queens.n > _LARGEST_N else None


@algorithm(
    title="Fast count",
    tasks=("count",),
    parameters=(THREADS, _JOIN),
    counters=(ITERATIONS, SOLUTIONS),
    unsupported=_unsupported,
)
def fast_count(queens: Queens, _: None, run: Run, threads: int, join: bool | None) -> Answer:
    """Count with symmetries and vector instructions; n up to 32."""
    n = queens.n
    workers: Sequence[Worker]
    if join is None:
        join = n in _FASTER_JOINED
    if join:
        run.meter.begin_search()
        bands = list_bands(n, run)
        workers = [HalfJoiner(bands, index == 0, run) for index in range(threads)]
    else:
        workers = rings = [RingCounter(n, 0 if index else n**4) for index in range(threads)]
        run.trace(
            lambda: sorted(set(rings[0].ring_queens())),
            lambda: {"solutions": run.counters.item(SOLUTIONS)},
        )
    with WorkerPool(workers, run.limits.nodes) as pool:
        run.repeat(pool.advance)
    return total(queens, run.counters.item(SOLUTIONS), run)

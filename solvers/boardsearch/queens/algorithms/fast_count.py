"""Counts solutions with symmetries and vector instructions. The kernels are in `counting/`."""

from boardsearch.core.registry import algorithm
from boardsearch.core.result import ITERATIONS, SOLUTIONS, Answer
from boardsearch.queens.counting.rings import RingCounter
from boardsearch.queens.instance import Queens
from boardsearch.queens.systematic import total
from boardsearch.runtime.run import Run
from boardsearch.runtime.threads import THREADS, WorkerPool

_LARGEST_N = 32


def _unsupported(queens: Queens, threads: int) -> str | None:
    if queens.placed:
        return "needs an empty board, for its symmetries"
    return f"supports n up to {_LARGEST_N}" if queens.n > _LARGEST_N else None


@algorithm(
    title="Fast count",
    tasks=("count",),
    parameters=(THREADS,),
    counters=(ITERATIONS, SOLUTIONS),
    unsupported=_unsupported,
)
def fast_count(queens: Queens, _: None, run: Run, threads: int) -> Answer:
    """Count with all eight symmetries, in batches with vector instructions; n up to 32."""
    workers = [RingCounter(queens.n, 0 if index else queens.n**4) for index in range(threads)]
    run.trace(
        lambda: sorted(set(workers[0].ring_queens())),
        lambda: {"solutions": run.counters.item(SOLUTIONS)},
    )
    with WorkerPool(workers, run.limits.nodes) as pool:
        run.repeat(pool.advance)
    return total(queens, run.counters.item(SOLUTIONS), run)

"""Seeded completion problems."""

from collections.abc import Iterator
from itertools import count, islice

from boardsearch.core.problem import built_in_problem
from boardsearch.core.solver import make_solver
from boardsearch.queens.algorithms.min_conflicts import min_conflicts
from boardsearch.queens.instance import Queens
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.randomness import Stream, derive_seed
from boardsearch.runtime.run import Limits


def completions(n: int, task: str, seed: int, placed: int, first: int = 0) -> Iterator[Queens]:
    """Yield solvable instances: each keeps some queens of a random solution. n is not 2 or 3."""
    solver = make_solver(built_in_problem("queens"), min_conflicts.name, params={"starts": 10**9})
    driver = Driver(solver, Limits(), derive_seed(seed, "completion", placed))
    for index in count(first):
        rows = driver.run(Queens(n), repetition=index).solution or ()
        kept = islice(Stream(seed, "completion", n, placed, index).shuffled(n), placed)
        yield Queens(n, task, tuple((rows[col], col) for col in sorted(kept)))

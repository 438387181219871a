"""The knight's tour as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.knight import text, verifier
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible

# On boards of up to this many squares, backtracking counts tours faster than `frontier_count`.
_MOST_SQUARES_OPEN = 30
_MOST_SQUARES_CLOSED = 36


def _attempts(tour: Tour) -> list[Attempt]:
    """The solver to use when the user names none."""
    counting = tour.task == "count"
    impossible = why_impossible(tour)
    most_squares = _MOST_SQUARES_CLOSED if tour.closed else _MOST_SQUARES_OPEN
    if counting and not impossible and tour.rows * tour.cols > most_squares:
        return [Attempt("frontier_count")]
    if counting or impossible:
        return [Attempt("backtracking", "warnsdorff", {"prune": True})]
    return [Attempt("rotation", "roth")]


PROBLEM = Problem(
    name="knight",
    title="Knight's tour",
    modules=(__name__,),
    description="Move a knight over every square of a board exactly once.",
    instance_type=Tour,
    verify=verifier.verify,
    path_length=verifier.path_length,
    attempts=_attempts,
    default_algorithm="backtracking",
    render=text.render,
    setup_arguments=lambda setup, tour: (tour.rows, tour.cols),
)

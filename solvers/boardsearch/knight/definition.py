"""The knight's tour as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.knight import text, verifier
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible

_QUICKLY_LISTED = 30, 36  # squares up to which backtracking counts faster: open tours, and closed


def _attempts(tour: Tour) -> list[Attempt]:
    counting = tour.task == "count"
    impossible = why_impossible(tour)
    if counting and not impossible and tour.rows * tour.cols > _QUICKLY_LISTED[tour.closed]:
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
)

"""The knight's tour as a problem."""

from boardsearch.knight import text, verifier
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible
from boardsearch.problem import Attempt, Problem


def _attempts(tour: Tour) -> list[Attempt]:
    exhaustive = Attempt("backtracking", "warnsdorff", {"prune": True})
    if tour.task == "count" or why_impossible(tour):
        return [exhaustive]
    rotation = Attempt("rotation", "roth")
    return [rotation, exhaustive] if max(tour.rows, tour.cols) <= 12 else [rotation]


PROBLEM = Problem(
    name="knight",
    description="Move a knight over every square of a board exactly once.",
    instance_type=Tour,
    verify=verifier.verify,
    path_length=verifier.path_length,
    attempts=_attempts,
    render=text.render,
)

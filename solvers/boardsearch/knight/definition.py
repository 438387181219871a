"""The knight's tour as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.knight import text, verifier
from boardsearch.knight.instance import Tour
from boardsearch.knight.rules import why_impossible


def _attempts(tour: Tour) -> list[Attempt]:
    if tour.task == "count" or why_impossible(tour):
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
    render=text.render,
)

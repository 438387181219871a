"""`boardbench solve PROBLEM` and `boardbench check PROBLEM`, for a problem from a plug-in."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import numpy as np
import typer

from boardbench.cli.checking import Checked, check_heuristic, describe_audit
from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import (
    AsJson,
    Params,
    Plugins,
    SolveOptions,
    text_option,
    with_solve_options,
)
from boardbench.cli.solving import solve_all
from boardbench.contract import Event
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Result
from boardsearch.core.solver import Solver
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.search.audit import plain, values_of
from boardsearch.search.defining.problem import UserInstance, UserProblem, words


def _definition(context: typer.Context) -> UserProblem:
    """The problem that the command line names. Its plug-ins have been loaded."""
    definition: UserProblem = find_problem(str(context.info_name)).definition
    return definition


@with_solve_options
def solve(
    context: typer.Context,
    state: Annotated[str, typer.Argument(help='The start, such as "2 0 3 1".')],
    size: Annotated[str | None, text_option("N", "Default: the length of the state.")] = None,
    *,
    options: SolveOptions,
) -> None:
    """Solve an instance of a problem that a --plugin declares, given by its name."""
    instance = _definition(context).parse(state, size)
    facts: dict[str, object] = {
        "size": instance.size,
        "state": instance.start,
        "goal": instance.goal,
    }
    heading = f"{instance.problem}, size {instance.size}, goal {words(instance.goal)}"
    solve_all(
        [InstanceView(instance, heading, facts=facts, trace_path=partial(_trace, instance))],
        options,
    )


def _trace(instance: UserInstance, solver: Solver, result: Result) -> Iterator[tuple[Event, str]]:
    """For each state of the solution's path: its event, and the text that `--trace` prints."""
    states, costs = zip(*solver.problem.definition.replay(instance, result.solution), strict=True)
    values = np.zeros(len(states))
    if solver.heuristic:
        values = values_of(solver.heuristic.prepared(instance, solver.params), np.array(states))
    for state, g, h in zip(states, map(plain, np.cumsum(costs)), map(plain, values), strict=True):
        event = {"event": "step", "state": state, "f": g + h, "g": g, "h": h}
        yield event, f"F = {g + h:g}, G = {g:g}, H = {h:g}: {words(state)}"


def check(
    context: typer.Context,
    heuristic: Annotated[str, text_option("NAME", "The heuristic to audit.")],
    size: Annotated[str, text_option("N", "The size to test it on.")],
    param: Params = None,
    plugin: Plugins = None,
    seed: Annotated[int, typer.Option(help="For the sample.")] = DEFAULT_SEED,
    as_json: AsJson = False,
) -> None:
    """Test a heuristic of a problem that a --plugin declares, given by its name."""
    solved = _definition(context).solved(size)

    def describe(checked: Checked) -> str:
        heading = f"{checked.name} on {solved.problem}, size {solved.size}"
        return describe_audit(checked, heading, "state", words)

    facts = {"size": solved.size, "goal": solved.goal}
    check_heuristic(solved, heuristic, param, seed, facts, None if as_json else describe)

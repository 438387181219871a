"""The solvers that the options of `solve` ask for."""

from boardbench.cli.instance_view import InstanceView
from boardbench.cli.options import SolveOptions, naming, parse_params
from boardbench.cli.watching import check_watchable, watches_expansions
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import Solver
from boardsearch.runtime.run import Limits
from boardsearch.solving import choose

Attempts = list[tuple[Solver, Limits]]  # the solvers to try in turn, each with its limits


def runs_for(view: InstanceView, options: SolveOptions) -> list[Attempts]:
    """The attempts of one run on an instance, or with `--versus` of two."""
    params = parse_params(options.param)
    limits = options.limits()
    is_watched = watches_expansions(view, options)
    algorithm = options.algorithm
    if algorithm is None and (is_watched or options.versus is not None):
        # The usual choice depends on the heuristic, and may be a kernel that cannot be watched.
        algorithm = find_problem(view.instance.problem).default_algorithm

    def attempts(heuristic: str | None, given: dict[str, str]) -> Attempts:
        return list(choose(view.instance, algorithm, heuristic, given, limits))

    if options.versus is None:
        runs = [attempts(options.heuristic, params)]
    else:
        first = _parameter_names(attempts(options.heuristic, {})[0][0])
        with naming("--versus"):
            second = _parameter_names(attempts(options.versus, {})[0][0])
        # A parameter that only one of the two solvers has is meant for that one.
        runs = [
            attempts(options.heuristic, _without(params, second - first)),
            attempts(options.versus, _without(params, first - second)),
        ]
    if is_watched:
        check_watchable(runs[0][0][0])
    return runs


def _parameter_names(solver: Solver) -> set[str]:
    """Each of a solver's parameters, as NAME and as PART.NAME."""
    names = set()
    for component in solver.components:
        for part in component.leaves:
            for parameter in part.parameters:
                names.update([parameter.name, f"{part.name}.{parameter.name}"])
    return names


def _without(params: dict[str, str], names: set[str]) -> dict[str, str]:
    return {name: value for name, value in params.items() if name not in names}

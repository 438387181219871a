"""Checks the `rows` and `columns` of a table, so that each of its cells is one solver."""

from collections.abc import Callable, Sequence
from itertools import combinations

from boardbench.config.model import TableRequest
from boardbench.config.source import ConfigError, at
from boardbench.store.descriptions import SolverInfo
from boardsearch.base.errors import unknown

PROBLEM = "problem"
SOLVER_AXES = ("solver", "algorithm", "heuristic")


def checked_pivot(
    request: TableRequest,
    groupings: Sequence[str],
    solvers: Sequence[SolverInfo],
    column_of: Callable[[str], str],
) -> TableRequest:
    """Check a table that has `rows` or `columns`. If it lacks one, that side gets the solvers."""
    if request.group_by:
        raise ConfigError(("group_by",), "put these among the rows or the columns instead")
    parameters = dict.fromkeys(name for info in solvers for name in info.params)
    of_instances = [PROBLEM, "size", "set", *groupings]
    known = [*of_instances, *SOLVER_AXES, *parameters]
    sides = {"rows": request.rows or (), "columns": request.columns or ()}
    sides = {side: tuple(map(column_of, keys)) for side, keys in sides.items()}
    seen = []
    for side, keys in sides.items():
        for key in keys:
            with at(side):
                if key not in known:
                    raise unknown("grouping or parameter", key, known)
            if key in seen:
                raise ConfigError((side,), f"{key} is among the rows or columns already")
            seen.append(key)
    settings = [key for key in seen if key not in of_instances]
    if not sides["rows"] and ("solver" in seen or "algorithm" in seen):
        raise ConfigError(("columns",), "give `rows` too, such as size or problem")
    if not sides["rows"]:
        sides["rows"] = ("algorithm",) if settings else ("solver",)
        settings += sides["rows"]
    elif not settings and not sides["columns"]:
        sides["columns"] = ("solver",)
        settings += sides["columns"]
    for first, second in combinations(solvers, 2):
        if all(_value(first, key) == _value(second, key) for key in settings):
            keys = ("algorithm", "heuristic", *parameters, "solver")
            differing = next(key for key in keys if _value(first, key) != _value(second, key))
            raise ConfigError(
                ("rows",) if request.rows else ("columns",),
                f"{first.label} and {second.label} would share a cell; add {differing} to the "
                "rows or the columns, or choose among them with `solvers`",
            )
    return request.model_copy(update=sides)


def _value(info: SolverInfo, key: str) -> object:
    components = {"solver": info.label, "algorithm": info.algorithm, "heuristic": info.heuristic}
    return components[key] if key in components else info.params.get(key)

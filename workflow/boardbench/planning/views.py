"""Checks the figures and tables that a config requests against what the experiment has.

The planner does this before any job runs, and the report does it again for the stored rows.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from boardbench.config.figure_settings import scale_keys
from boardbench.config.model import ExperimentConfig, FigureRequest, Request, TableRequest
from boardbench.config.source import ConfigError, at
from boardbench.contract import Recorder
from boardbench.metrics import MEMORY, METRICS, PAR2, PATH_COST, PATH_LENGTH, SUCCESS
from boardbench.planning.pivots import SOLVER_AXES, checked_pivot
from boardbench.store.descriptions import Experiment, SolverInfo
from boardsearch.base.errors import InputError, unknown
from boardsearch.core.counters import is_counter_name

Asked = TypeVar("Asked", bound=Request)

# The kinds that every problem has, and the keys that each takes beside `_SHARED_KEYS`.
FIGURE_KINDS = {
    "line": ("x", "y", "hue", "statistic"),
    "scatter": ("metric", "x", "y"),
    "cactus": ("metric",),
    "profile": ("metric",),
    "anytime": ("metric",),
    "ranking": (),
}
TABLE_KINDS = {
    "ranking": (),
    "metrics": ("metrics", "statistic", "group_by", "rows", "columns"),
    "averages": ("metric", "group_by"),
    "baseline": ("metric", "group_by"),
    "coverage": ("group_by",),
    "success": ("group_by",),
    **dict.fromkeys(("counts", "growth", "instances", "machine", "spread"), ()),
}
_SHARED_KEYS = ("name", "kind", "title", "size", "solvers")


@dataclass(frozen=True)
class Scope:
    """An experiment's solvers and instances on one problem. `groupings` omits size and set."""

    problem: str
    solvers: Sequence[SolverInfo]
    sizes: Sequence[str]
    groupings: Sequence[str]
    tasks: Collection[str | None]
    experiment: Experiment

    @property
    def recorder(self) -> Recorder:
        """The problem's recorder. It lists all groupings, even those that no instance here has."""
        return self.experiment.recorder(self.problem)

    def column_of(self, key: str) -> str:
        """The column that a key in the config refers to.

        That is the key itself, unless its only meaning is a generator's parameter whose column is
        called GENERATOR.NAME.
        """
        columns = {"size", "set", *SOLVER_AXES, *self.groupings}
        columns.update(name for info in self.solvers for name in info.params)
        qualified = [axis for axis in self.groupings if axis.rpartition(".")[2] == key]
        if key not in columns and len(qualified) == 1:
            return qualified[0]
        return key

    def lacks(self, kind: str) -> str | None:
        """What this kind of figure or table needs and the experiment lacks; None if nothing."""
        has_shortest = self.experiment.problems[self.problem].has_shortest
        if kind == "counts" and "count" not in self.tasks and "all" not in self.tasks:
            return "a set with task: count or all"
        if kind == "anytime" and not has_shortest:
            return "paths that differ in cost"
        if kind == "spread" and self.experiment.repetitions <= 1:
            return "repetitions"
        if kind == "growth" and len(self.sizes) < 3:
            return "three sizes"
        if kind == "walk-against-depth" and "steps" not in self.groupings:
            return "a set of random walks"
        if kind in ("board", "tour") and "first" not in self.tasks:
            return "a set with task: first"
        return None


@dataclass(frozen=True)
class View:
    """How to report an experiment on one problem.

    If `figures` or `tables` is None, the report chooses them. `is_one_of_several` says that the
    experiment has other problems too.
    """

    description: str | None
    baseline: str
    group_by: tuple[str, ...]
    rank_by: str | None
    figures: tuple[FigureRequest, ...] | None = None
    tables: tuple[TableRequest, ...] | None = None
    is_one_of_several: bool = False

    def is_joint(self, request: Request) -> bool:
        """Whether a figure or table is made once for all the experiment's problems."""
        return self.is_one_of_several and request.spans_problems


def views_of(given: ExperimentConfig, scopes: Sequence[Scope]) -> list[View]:
    """A view for each scope. With several problems, a request applies to each that it fits.

    A request that spans the problems must fit them all.
    """
    solvers = [info for scope in scopes for info in scope.solvers]
    with at("baseline"):
        baseline = find_solver(given.baseline, solvers) if given.baseline else None
    group_by = _checked_group_by(given, scopes)
    with at("rank_by"):
        if given.rank_by:
            for scope in scopes:
                _check_ranking(given.rank_by, scope)
    with at("figures"):
        figures = _distribute(given.figures, scopes, checked_figure)
    with at("tables"):
        tables = _distribute(given.tables, scopes, checked_table)
    views = []
    for scope, own_figures, own_tables in zip(scopes, figures, tables, strict=True):
        labels = [info.label for info in scope.solvers]
        keys = scope.recorder.groupings
        views.append(
            View(
                given.description,
                baseline if baseline in labels else labels[0],
                tuple(key for key in dict.fromkeys(group_by) if key in ("size", "set", *keys)),
                given.rank_by,
                own_figures,
                own_tables,
                len(scopes) > 1,
            )
        )
    return views


def _checked_group_by(given: ExperimentConfig, scopes: Sequence[Scope]) -> list[str]:
    """The columns that an experiment's `group_by` names, or the default columns."""
    if given.group_by is not None:
        group_by = list(given.group_by)
    elif any(scope.experiment.problems[scope.problem].mixed_costs for scope in scopes):
        group_by = ["size", "cost"]
    else:
        group_by = ["size"]
    for scope in scopes:
        group_by = list(map(scope.column_of, group_by))
    known = [key for scope in scopes for key in scope.recorder.groupings]
    with at("group_by"):
        _check_groupings(group_by, known, " or ".join(scope.problem for scope in scopes))
    return group_by


def _distribute(
    requests: Sequence[Asked] | None,
    scopes: Sequence[Scope],
    check: Callable[[Asked, Scope], Asked],
) -> Sequence[tuple[Asked, ...] | None]:
    """For each scope, the requests that fit it. A request that fits no scope is refused."""
    if requests is None:
        return [None] * len(scopes)
    fitting: list[list[Asked]] = [[] for _ in scopes]
    for index, request in enumerate(requests):
        if request.name in (earlier.name for earlier in requests[:index]):
            raise ConfigError((index, "name"), f"another one is called {request.name!r} already")
        refusals = []
        for scope, own in zip(scopes, fitting, strict=True):
            try:
                with at(index):
                    own.append(check(request, scope))
            except ConfigError as refusal:
                refusals.append(refusal)
                if request.spans_problems and len(scopes) > 1:  # it would quietly lack a problem
                    raise ConfigError(refusal.place, f"for {scope.problem}, {refusal}") from None
        if len(refusals) == len(scopes):
            raise _merged_error(refusals, scopes)
    return list(map(tuple, fitting))


def _merged_error(refusals: Sequence[ConfigError], scopes: Sequence[Scope]) -> ConfigError:
    """Merge the problems' errors into one, since the request may be meant for any problem."""
    if len({(refusal.place, str(refusal)) for refusal in refusals}) == 1:
        return refusals[0]
    reasons = (
        f"for {scope.problem}, {refusal.place[1]}: {refusal}"
        for scope, refusal in zip(scopes, refusals, strict=True)
    )
    return ConfigError(refusals[0].place[:1], "; ".join(reasons))


def check_labels(renamed: Mapping[str, str], labels: Sequence[str]) -> list[str]:
    """Refuse `figures.labels` if it gives two solvers one name. Return notes on unknown solvers."""
    if len({renamed.get(label, label) for label in labels}) < len(set(labels)):
        raise ConfigError(("figures", "labels"), "two solvers would be shown under one label")
    return [
        f"figures.labels: {unknown('solver', key, labels)}" for key in renamed if key not in labels
    ]


def find_solvers(wanted: str, solvers: Sequence[SolverInfo]) -> list[str]:
    """The labels of the solvers that have this label, or else this name, algorithm or heuristic."""
    labels = [info.label for info in solvers]
    if wanted in labels:
        return [wanted]
    matches = [info.label for info in solvers if wanted in (info.full_label, info.algorithm)]
    if not matches:
        matches = [info.label for info in solvers if wanted == info.heuristic]
    if not matches:
        raise unknown("solver", wanted, labels)
    return list(dict.fromkeys(matches))


def find_solver(wanted: str, solvers: Sequence[SolverInfo]) -> str:
    """The label of the one solver that `find_solvers` finds."""
    matches = find_solvers(wanted, solvers)
    if len(matches) > 1:
        raise InputError(f"{wanted!r} could be any of {', '.join(sorted(matches))}")
    return matches[0]


def checked_figure(request: FigureRequest, scope: Scope) -> FigureRequest:
    """Check a figure request, and return it with its solvers named by their labels."""
    kinds = dict.fromkeys(scope.recorder.figures, ()) | FIGURE_KINDS
    kinds = {kind: (*keys, *scale_keys(kind), "panels") for kind, keys in kinds.items()}
    request, solvers = _narrowed(request, scope, kinds)
    if request.kind == "line":
        axes = {}
        if request.x:
            axes["x"] = scope.column_of(request.x)
        if request.hue:
            axes["hue"] = scope.column_of(request.hue)
        request = request.model_copy(update=axes)
        _check_line(request, scope, solvers)
    if request.kind in ("scatter", "profile") and len(solvers) < 2:
        raise ConfigError(("kind",), f"a {request.kind} compares solvers, and there is only one")
    if request.kind == "scatter":
        request = _checked_scatter(request, solvers)
    with at("metric"):
        _check_metric(request.metric, solvers)
        if request.kind == "anytime" and request.metric not in (None, "time", "iterations"):
            raise InputError("an anytime figure is drawn against time or iterations")
        if request.metric == SUCCESS.name and request.kind != "scatter":
            raise InputError(f"a {request.kind} needs a cost; draw success with kind: line")
    return request


def _checked_scatter(request: FigureRequest, solvers: Sequence[SolverInfo]) -> FigureRequest:
    """Check the solvers on a scatter's two axes, and return the request with their labels."""
    labels = {}
    for key, wanted in (("x", request.x), ("y", request.y)):
        with at(key):
            labels[key] = find_solver(wanted, solvers) if wanted else wanted
            for info in solvers:
                if info.label == labels[key]:
                    _check_metric(request.metric, [info])
    if labels["x"] and labels["x"] == labels["y"]:
        raise ConfigError(("y",), f"x is {labels['x']} too; name another solver")
    return request.model_copy(update=labels)


def _check_line(request: FigureRequest, scope: Scope, solvers: Sequence[SolverInfo]) -> None:
    parameters = dict.fromkeys(name for info in solvers for name in info.params)
    axes = ["size", "set", *scope.groupings, *SOLVER_AXES, *parameters]
    for key, value in (("x", request.x), ("hue", request.hue)):
        with at(key):
            if value not in parameters:
                _check_present(value, scope)
            if value and value not in axes:
                raise unknown("grouping or parameter", value, axes)
    if request.hue and request.hue == request.x:
        raise ConfigError(("hue",), f"x is {request.x} too")
    with at("y"):
        _check_metric(request.y, solvers)
    if request.y == SUCCESS.name and "statistic" in request.model_fields_set:
        raise ConfigError(("statistic",), "success is a share of runs, and has no other statistic")
    _check_statistic(request, [request.y])


def checked_table(request: TableRequest, scope: Scope) -> TableRequest:
    """Check a table request, and return it with its solvers named by their labels."""
    kinds = dict.fromkeys(scope.recorder.tables, ()) | TABLE_KINDS
    request, solvers = _narrowed(request, scope, kinds)
    if re.fullmatch(r"\W*ranking\W*", request.name, re.IGNORECASE | re.ASCII):
        raise ConfigError(("name",), "every experiment has a table called ranking; choose another")
    if request.axes:
        for side, keys in (("rows", request.rows), ("columns", request.columns)):
            for key in keys or ():
                with at(side):
                    _check_present(key, scope)
        request = checked_pivot(request, scope.groupings, solvers, scope.column_of)
    if request.group_by:
        request = request.model_copy(
            update={"group_by": tuple(map(scope.column_of, request.group_by))}
        )
    with at("group_by"):
        for key in request.group_by or ():
            _check_present(key, scope)
        _check_groupings(request.group_by or (), scope.groupings, scope.problem)
    _check_statistic(request, request.metrics or ())
    for index, metric in enumerate(request.metrics or ()):
        with at("metrics", index):
            _check_metric(metric, solvers)
    with at("metric"):
        if request.metric == SUCCESS.name:
            raise InputError("success has a table of its own, kind: success")
        if request.metric == PAR2.name and request.kind == "averages":
            raise InputError("PAR2 is a mean already, and is in kind: coverage")
        if request.metric != PAR2.name:
            _check_metric(request.metric, solvers)
    if request.kind == "baseline" and len(solvers) < 2:
        raise ConfigError(("kind",), "this compares solvers, and there is only one")
    return request


def _narrowed(
    request: Asked, scope: Scope, kinds: Mapping[str, Sequence[str]]
) -> tuple[Asked, Sequence[SolverInfo]]:
    """Check the keys that figures and tables share.

    Returns the request with its solvers named by their labels, and the solvers that it covers.
    """
    if request.kind not in kinds:
        with at("kind"):
            raise unknown(f"{scope.problem} kind", request.kind, kinds)
    if lacking := scope.lacks(request.kind):
        raise ConfigError(("kind",), f"{request.kind} needs {lacking}")
    keys = [*_SHARED_KEYS, *kinds[request.kind]]
    if misplaced := request.model_fields_set.difference(keys):
        raise ConfigError(
            (min(misplaced),),
            f"this does not apply to kind {request.kind}, which takes {', '.join(keys)}",
        )
    if request.size and request.size not in scope.sizes:
        raise ConfigError(("size",), f"this experiment has only {', '.join(scope.sizes)}")
    if request.solvers is None:
        return request, scope.solvers
    with at("solvers"):
        labels = tuple(
            label for name in request.solvers for label in find_solvers(name, scope.solvers)
        )
    solvers = [info for info in scope.solvers if info.label in labels]
    return request.model_copy(update={"solvers": labels}), solvers


def _check_present(key: str | None, scope: Scope) -> None:
    if key in scope.recorder.groupings and key not in scope.groupings:
        raise InputError(f"no instance of this experiment has {key}")


def _check_statistic(request: Request, metrics: Sequence[str | None]) -> None:
    if request.statistic == "geomean" and MEMORY.name in metrics:
        raise ConfigError(("statistic",), "memory reads 0 for tiny runs, so it has no geomean")


def _check_groupings(keys: Sequence[str], own: Sequence[str], problem: str) -> None:
    known = ["size", "set", *own]
    for key in keys:
        if key not in known:
            raise unknown(f"{problem} grouping", key, known)


def _check_metric(metric: str | None, solvers: Sequence[SolverInfo]) -> None:
    """Raise an InputError if none of these solvers reports the metric."""
    reported = list(dict.fromkeys(name for info in solvers for name in info.metrics))
    if metric is None or metric in reported:
        return
    if metric in METRICS:
        who = f"{solvers[0].label} does not count" if len(solvers) == 1 else "no solver here counts"
        raise InputError(f"{who} {metric}; choose from {', '.join(reported)}")
    # A whole solver names its counters only as it runs.
    if not (is_counter_name(metric) and metric != PAR2.name and any(one.opaque for one in solvers)):
        raise unknown("metric", metric, reported)


def _check_ranking(metric: str, scope: Scope) -> None:
    if (
        metric in (PATH_LENGTH.name, PATH_COST.name)
        and not scope.experiment.problems[scope.problem].has_shortest
    ):
        raise InputError(f"all solutions of a {scope.problem} instance are equally long")
    if metric not in METRICS:
        _check_metric(metric, scope.solvers)
    for info in scope.solvers:
        if metric not in info.metrics and (metric in METRICS or not info.opaque):
            raise InputError(
                f"{info.label} does not count {metric}; choose from {', '.join(info.metrics)}"
            )

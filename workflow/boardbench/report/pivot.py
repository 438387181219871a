"""The table that papers print: any groupings and settings down, and any others across."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from boardbench.analysis import summary
from boardbench.config.model import TableRequest
from boardbench.figures.series import solver_values
from boardbench.metrics import STATISTICS, SUCCESS, Metric
from boardbench.planning.pivots import PROBLEM, SOLVER_AXES
from boardbench.presentation.naming import titles
from boardbench.presentation.section import Section
from boardbench.presentation.table import Column, Table, label_columns
from boardbench.presentation.wording import MISSING, amount, label, listed, problem_title

NOT_SIGNIFICANT = "†"
_SELF_EXPLAINING = (PROBLEM, "solver", "algorithm", "heuristic", "set")  # their values need no key
# The names of working columns have a space, which no metric or setting has.
_RACE = "race number"  # the same for cells that compete to be the best
_COUNTS = ["instances", "solved", "runs"]


def pivot_table(sections: Sequence[Section], request: TableRequest) -> Table:
    """One table of some sections. A cell is one solver on one group of one problem's instances."""
    rows = list(request.rows or ())
    columns = list(request.columns or ())
    metrics = _metrics(sections, request)
    cells = pd.concat([_cells(one, request, metrics) for one in sections], ignore_index=True)
    grid, row_of_cell = _distinct(cells, rows)
    heads, column_of_cell = _distinct(cells, columns)
    value_columns = []
    best = {}
    for number, head in enumerate(heads.to_dict("records")):
        own = cells[column_of_cell == number].set_axis(row_of_cell[column_of_cell == number])
        for metric in metrics:
            name = f"{number} {metric.name}"
            levels = [_heading(key, head[key]) for key in columns]
            if len(metrics) > 1 or not levels:
                levels.append(metric.title)
            grid[name] = own[f"text {metric.name}"].reindex(grid.index, fill_value=MISSING)
            best[name] = own[f"best_{metric.name}"].reindex(grid.index, fill_value=False)
            value_columns.append(Column(name, ", ".join(levels), str, levels=tuple(levels)))
    for key in rows:
        grid[key] = [_value_text(key, value) for value in grid[key]]
    grid["group"] = pd.factorize(grid[rows[0]])[0] if len(rows) > 1 else 0
    costs = [metric.noun for metric in metrics if metric != SUCCESS]
    return Table(
        f"{STATISTICS[request.statistic]} {listed(costs)}" if costs else SUCCESS.title,
        _caption(sections, request, cells, metrics),
        grid,
        [*label_columns(*rows), *value_columns],
        best,
        bold_means=_bold_means(cells, metrics),
        in_full=_in_full(cells, [*rows, *columns]),
    )


def _metrics(sections: Sequence[Section], request: TableRequest) -> list[Metric]:
    if request.metrics:
        return list(map(sections[0].metric, dict.fromkeys(request.metrics)))
    return list(dict.fromkeys(section.rank_by for section in sections))


def _instance_keys(section: Section, request: TableRequest) -> list[str]:
    """Those of a table's keys that divide the instances."""
    groupings = ("size", "set", *section.scope.groupings)
    return [key for key in request.axes if key in groupings]


def _cells(section: Section, request: TableRequest, metrics: Sequence[Metric]) -> pd.DataFrame:
    """A row for each cell of a section: its keys, its counts, and each metric's value and text."""
    by = _instance_keys(section, request)
    covered = summary.coverage(section.reduced(*by), by)
    cells = covered[["group", *by, "solver", *_COUNTS]].astype({"solver": object})
    cells = cells.rename(columns={"solver": "solver key"})
    settings = [key for key in request.axes if key not in (*by, PROBLEM)]
    values_by_key, cell_tags = _settings_of(section, settings)
    for key in settings:
        cells[key] = cells["solver key"].map(values_by_key[key])
    cells[PROBLEM] = section.problem
    # Solvers compete down a column, or along a row if the rows do not tell them apart.
    across = [key for key in settings if key in (request.columns or ())]
    down = [key for key in settings if key not in across]
    rows_differ = any(cells[key].nunique(dropna=False) > 1 for key in down)
    race = ["group", *across] if rows_differ else ["group"]
    cells[_RACE] = cells.groupby(race, dropna=False).ngroup()
    # A solver that does not support all of a group's instances has had fewer than the others.
    has_fewer = cells.instances < cells.groupby("group").instances.transform("max")
    endings = cells.instances.map(" (n = {:,})".format).where(has_fewer, "")
    endings += cells["solver key"].map(cell_tags)
    for metric in metrics:
        if metric == SUCCESS:
            values = covered.coverage
            bounds = pd.Series(np.nan, cells.index)
        else:
            averages = section.averages(metric, *by)
            values = averages[request.statistic]
            bounds = averages.get(f"least_{request.statistic}", pd.Series(np.nan, cells.index))
        cells[metric.name] = values
        if bounds.notna().any():
            cells[f"least_{metric.name}"] = bounds
        is_best = _is_best(section, cells, metric)
        cells[f"best_{metric.name}"] = is_best
        cells[f"significant_{metric.name}"] = is_best & _wins(section, cells, metric, by)
        cells[f"text {metric.name}"] = cells.apply(_text, axis=1, metric=metric) + endings
    return cells.astype(dict.fromkeys(by, object))


def _settings_of(
    section: Section, settings: Sequence[str]
) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """For each setting, each solver's value; and by solver, the tags that its cells must carry.

    A tag such as "[Python]" joins the name of an algorithm or a heuristic, if it is true of all the
    solvers that have that name.
    """
    tags = {solver: section.tags(solver) for solver in section.solvers}
    found = {}
    for key in settings:
        values = dict(section.names) if key == "solver" else _values_of(section, key)
        if key in SOLVER_AXES:
            for name in set(values.values()):
                owners = [solver for solver in values if values[solver] == name]
                if len({tags[solver] for solver in owners}) == 1:
                    for solver in owners:
                        if key != "solver":  # a solver's name has its tags already
                            values[solver] += tags[solver]
                        tags[solver] = ""
        found[key] = values
    return found, tags


def _values_of(section: Section, key: str) -> dict[str, Any]:
    """By solver: its value of a setting. Components with one title are called by their names."""
    values = solver_values(section, key)
    if key not in SOLVER_AXES:
        return values
    names = {solver: getattr(section.solvers[solver], key) for solver in values}
    distinct = {(values[solver], names[solver]) for solver in values}
    uses = Counter(title for title, _ in distinct)
    return {
        solver: title if uses[title] == 1 else names[solver] for solver, title in values.items()
    }


def _is_best(section: Section, cells: pd.DataFrame, metric: Metric) -> pd.Series:
    """The best values of each race, among the solvers that answered the most."""
    is_trusted = ~cells["solver key"].isin(section.failed_audit)
    solved = cells.solved.where(is_trusted)
    answers_most = solved == solved.groupby(cells[_RACE]).transform("max")
    values = cells[metric.name].astype(float).where(answers_most)
    best = values.groupby(cells[_RACE]).transform("min" if metric.less_is_better else "max")
    is_best = np.isclose(values, best, rtol=1e-9, atol=0) & np.isfinite(values)
    # Where all are equal, or only one has the metric, none is the best.
    name = section.name_of(metric)
    keepers = [key for key, info in section.solvers.items() if name in info.metrics]
    failed = (cells.solved < cells.runs) & cells["solver key"].isin(keepers)
    has_value = cells[metric.name].notna() | failed
    return is_best & (~is_best & has_value & is_trusted).groupby(cells[_RACE]).transform("any")


def _wins(section: Section, cells: pd.DataFrame, metric: Metric, by: Sequence[str]) -> pd.Series:
    """Whether each cell's solver is significantly better than all the others of its race."""
    contests = section.contests(metric, *by)
    wins = pd.Series(False, cells.index)
    for _, race in cells.groupby(_RACE):
        if contest := contests.get(race.group.iloc[0]):
            wins[race.index] = race["solver key"] == contest.among(set(race["solver key"])).best
    return wins


def _text(cell: pd.Series, metric: Metric) -> str:
    value = cell[metric.name]
    bound = cell.get(f"least_{metric.name}", np.nan)
    text = amount(value, metric) if np.isfinite(value) else MISSING
    if pd.notna(bound) and cell.solved:
        text = f"≥ {amount(bound, metric)}"
    if cell[f"best_{metric.name}"] and not cell[f"significant_{metric.name}"]:
        text += NOT_SIGNIFICANT
    if cell.solved < cell.runs and metric != SUCCESS:
        text += f" ({cell.solved:,}/{cell.runs:,})"
    return text


def _distinct(cells: pd.DataFrame, keys: Sequence[str]) -> tuple[pd.DataFrame, pd.Series]:
    """The combinations of some keys' values, in order, and the number of each cell's combination.

    Numbers rise, and so do sizes. Names keep the config's order.
    """
    if not keys:
        return pd.DataFrame({"all": [0]}), pd.Series(0, cells.index)
    places = []
    for key in keys:
        values = cells[key]
        if key == "size":
            values = values.map(lambda size: math.prod(map(int, size.split("x"))))
        if pd.api.types.is_numeric_dtype(values.infer_objects()):
            places.append(values.astype(float))
        places.append(pd.Series(pd.factorize(cells[key], use_na_sentinel=False)[0], cells.index))
    numbers = cells.groupby(places, dropna=False).ngroup()
    firsts = numbers.drop_duplicates().sort_values().index
    return cells.loc[firsts, list(keys)].reset_index(drop=True), numbers


def _value_text(key: str, value: object) -> str:
    if pd.isna(value):
        return MISSING
    return problem_title(str(value)) if key == PROBLEM else label(value)


def _heading(key: str, value: object) -> str:
    words = key.replace("_", " ")
    if pd.isna(value):
        return f"no {words}"
    text = _value_text(key, value)
    return text if key in _SELF_EXPLAINING else f"{words} {text}"


def _in_full(cells: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The cells as the CSV has them: one a row, unrounded, with the solver's label."""
    inner = ["group", *keys, "solver", PROBLEM]
    values = [name for name in cells if name not in inner and " " not in name]
    shown = [key for key in keys if key != "solver"]
    return cells.assign(solver=cells["solver key"])[[*shown, "solver", *values]]


def _bold_means(cells: pd.DataFrame, metrics: Sequence[Metric]) -> str:
    for metric in metrics:
        if (cells[f"best_{metric.name}"] & ~cells[f"significant_{metric.name}"]).any():
            return f"The best is bold; {NOT_SIGNIFICANT} if its lead is not significant."
    return "The best is bold, and each lead is significant."


def _caption(
    sections: Sequence[Section], request: TableRequest, cells: pd.DataFrame, metrics: list[Metric]
) -> str:
    counts = dict.fromkeys(f"{count:,}" for count in cells.instances.agg(["min", "max"]))
    text = f"n = {' to '.join(counts)} instances a cell. "
    costs = [metric for metric in metrics if metric != SUCCESS]
    if costs and (cells.solved < cells.runs).any():
        text += "Where runs failed, (answered/all) follows"
        if request.statistic == "median":
            text += ", and a failure counts as infinitely costly"
        else:
            if any(metric.spent for metric in costs):
                text += ", and ≥ marks a lower bound"
            if partial_means := [metric.noun for metric in costs if not metric.spent]:
                text += f"; the mean {listed(partial_means)} is of the answered runs"
        text += ". "
    for section in sections:
        if pooled := section.pooling(*_instance_keys(section, request)):
            text += f"{problem_title(section.problem)}: {pooled}" if len(sections) > 1 else pooled
    return text + _settings_note(sections, request) + sections[0].conditions


def _settings_note(sections: Sequence[Section], request: TableRequest) -> str:
    """What the solvers' names have that the rows and columns do not show, and a space."""
    if "solver" in request.axes:
        return ""
    owners: dict[str, dict[str, None]] = {}  # by the words that are not shown
    for section in sections:
        shown = [
            solver_values(section, key) for key in ("algorithm", "heuristic") if key in request.axes
        ]
        for key, title in titles(section.solvers, without=request.axes).items():
            visible = [values[key] for values in shown if key in values]
            hidden = ", ".join(part for part in title.split(", ") if part not in visible)
            owners.setdefault(hidden, {})[", ".join(visible)] = None
    if len(owners) == 1:
        [hidden] = owners
        return f"Throughout: {hidden}. " if hidden else ""
    clauses = [f"{hidden} for {listed(names)}" for hidden, names in owners.items() if hidden]
    return f"With {'; '.join(clause.removesuffix(' for ') for clause in clauses)}. "

"""Chooses the runs that an experiment's page lists, so that the page opens at once."""

from contextlib import suppress

import numpy as np
import pandas as pd

from boardbench.presentation.section import NothingToShowError, Section
from boardbench.report import kinds
from boardsearch.core.result import ANSWERED, FAULTY

MOST_INSTANCES = 2000
MOST_RUNS = 20_000
_MOST_REPETITIONS = 10


def chosen_runs(section: Section) -> tuple[pd.DataFrame, list[str]]:
    """The runs to list, and sentences that say which runs are left out."""
    runs = section.runs
    omitted = []
    repetitions = min(section.experiment.repetitions, _MOST_REPETITIONS)
    room = max(1, min(MOST_INSTANCES, MOST_RUNS // (repetitions * len(section.solvers))))
    total = runs.instance_row.nunique()
    if total > room:
        chosen = _chosen_instances(runs, room, _in_scatter_figures(section))
        runs = runs[runs.instance_row.isin(chosen)]
        if len(chosen) < total:
            omitted.append(
                f"This lists {len(chosen):,} of the {total:,} instances. They are not a random "
                "sample: instances with invalid or unanswered runs are preferred. "
                "runs.parquet has all."
            )
    if section.experiment.repetitions > repetitions:
        # Take the first repetition of each status, then the second of each status, and so on.
        turn = runs.groupby(["instance_row", "solver", "status"], observed=True).cumcount()
        in_turns = runs.loc[turn.sort_values(kind="stable").index]
        runs = in_turns.groupby(["instance_row", "solver"], observed=True).head(repetitions)
        omitted.append(
            f"Of a solver's {section.experiment.repetitions:,} repetitions, {repetitions} are "
            "listed when an instance is opened. They are chosen to show every status, so they are "
            "not a random sample."
        )
    return runs.sort_values(["instance_row", "solver", "repetition"]), omitted


def _chosen_instances(runs: pd.DataFrame, room: int, linked: pd.Index) -> list[int]:
    """Values of `instance_row`: failures, then those that figures link to, then an even sample.

    The linked instances have `room` places of their own, so failures cannot crowd them out.
    """
    # 2 for an invalid or crashed run, 1 for any other run without an answer, and 0 for an answer.
    trouble = (~runs.status.isin(ANSWERED)).astype("int8").mask(runs.status.isin(FAULTY), 2)
    worst = trouble.groupby(runs.instance_row).max()
    chosen = _even_sample(worst.index[worst == 2], room)
    # Other failures get at most half of the remaining room, so that ordinary instances fit too.
    chosen += _even_sample(worst.index[worst == 1], (room - len(chosen)) // 2)
    chosen += _even_sample(linked.difference(chosen), room)
    chosen += _even_sample(worst.index.difference(chosen), max(0, room - len(chosen)))
    return chosen


def _in_scatter_figures(section: Section) -> pd.Index:
    """The values of `instance_row` that have a marker in one of the section's scatter figures."""
    name = ["set", "instance"]
    markers = []
    for request in kinds.figure_requests(section):
        if request.kind == "scatter":
            with suppress(NothingToShowError):
                markers.append(kinds.make_figure(section, request).data[name])
    if not markers:
        return pd.Index([], dtype=int)
    instances = section.runs[[*name, "instance_row"]].drop_duplicates("instance_row")
    return pd.Index(instances.merge(pd.concat(markers)).instance_row.unique())


def _even_sample(values: pd.Index, most: int) -> list[int]:
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return list(values[places])
